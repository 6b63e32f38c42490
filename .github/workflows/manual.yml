# Publishes the manual to GitHub Pages, and looks for drift each night. ci.yml checks it on pull requests.
name: Manual

on:
  push:
    branches: [main]
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * *"

permissions:
  contents: read

jobs:
  deploy:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    concurrency: docs-deploy
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the pages' dates come from their history
      - uses: ./
      - id: pages
        uses: actions/configure-pages@v5
      - name: Measure and build
        env:
          URL: ${{ steps.pages.outputs.base_url }}
        run: |
          # The probes are answered by sitegen serve; the pages then advertise only what Pages serves.
          sitegen build --measure --wait 1m --url "$URL" --out "$RUNNER_TEMP/site"
          sitegen build --host static --url "$URL" --out "$RUNNER_TEMP/site"
          rm -r "$RUNNER_TEMP/site/.sitegen" # the manifest is not for readers
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
          include-hidden-files: true
      - id: publish
        uses: actions/deploy-pages@v4
      - name: Inspect the published site
        env:
          URL: ${{ steps.pages.outputs.base_url }}
        run: sitegen inspect site "$URL"
      - name: Commit the changed records
        if: ${{ !cancelled() && steps.publish.outcome == 'success' && github.ref_type == 'branch' }}
        run: |
          git ls-files -z --modified --others --exclude-standard -- '*_measured/*' | xargs -0r git add --
          git diff --cached --quiet && exit
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit -m 'Record what the service answers now'
          git pull --rebase
          git push

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
      - name: Report drift
        shell: bash
        run: sitegen measure --check 2>&1 | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
