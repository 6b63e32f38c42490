name: sitegen
description: Build sitegen from this action's own source and put it on PATH.
branding: {icon: book-open, color: blue}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build sitegen
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off" # this source may lie within the caller's workspace
      run: |
        go build -trimpath -o "$RUNNER_TEMP/sitegen/" ./cmd/sitegen
        echo "$RUNNER_TEMP/sitegen" >>"$GITHUB_PATH"
