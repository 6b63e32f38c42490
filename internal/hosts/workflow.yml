# Checks the docs on each pull request, publishes them to GitHub Pages, and looks for drift each night.
#
# In the repository's settings, set Pages' source to "GitHub Actions" and add two Actions variables:
# SITEGEN_REPOSITORY, the OWNER/NAME that holds sitegen's source, and SITEGEN_REF, a tag or commit of it.
name: Docs

on:
  pull_request:
  # To publish only once your service is out, remove "push" and call this workflow from its deployment.
  push:
    branches: [<<.Branch>>]
  workflow_call:
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * *"

env:
  SITE_DIR: <<.Dir>>
  # For pull requests: a command that starts your service, and the target that it stands in for.
  START_SERVICE: "" # such as: docker compose up
  TARGET: "" # such as: api=http://127.0.0.1:9000

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
<<template "install">>
      - name: Start the service
        if: env.START_SERVICE != ''
        run: bash -c "$START_SERVICE" &
      - name: Compare the service with the records
        run: sitegen measure "$SITE_DIR" --check --wait 2m ${TARGET:+--target "$TARGET"}
      - name: Check links, anchors and includes
        run: sitegen check "$SITE_DIR"

  deploy:
    if: github.event_name != 'pull_request' && github.event_name != 'schedule'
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
<<template "install">>
      - id: pages
        uses: actions/configure-pages@v5
      - name: Measure the service and build
        env:
          URL: ${{ steps.pages.outputs.base_url }}
        run: |
          sitegen build "$SITE_DIR" --measure --wait 5m --url "$URL" --out "$RUNNER_TEMP/site"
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
<<template "install">>
      - name: Report drift
        shell: bash
        run: sitegen measure "$SITE_DIR" --check 2>&1 | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
<<- define "install">>      - name: Fetch sitegen
        uses: actions/checkout@v5
        with:
          repository: ${{ vars.SITEGEN_REPOSITORY || 'set the variable SITEGEN_REPOSITORY' }}
          ref: ${{ vars.SITEGEN_REF }}
          path: .sitegen-source
          persist-credentials: false
      - uses: ./.sitegen-source
<<- end>>
