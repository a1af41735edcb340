name: manifest2hcl
description: Lint Kubernetes manifests and the Terraform that applies them, and check that generated files are current.
branding:
  icon: check-square
  color: purple

inputs:
  paths:
    description: The files and folders to lint, one on each line. If empty, nothing is linted.
    default: .
  strict:
    description: Whether warnings fail the job too.
    default: "false"
  sync:
    description: Whether to check that the outputs listed in manifest2hcl.yaml are current.
    default: "true"
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    # The job's own Python stays as it is.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install manifest2hcl
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/manifest2hcl"
        programs="$RUNNER_TEMP/manifest2hcl/bin"
        [ -d "$programs" ] || programs="$RUNNER_TEMP/manifest2hcl/Scripts"
        "$programs/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        mkdir -p "$RUNNER_TEMP/manifest2hcl-path"
        cp "$programs"/manifest2hcl* "$RUNNER_TEMP/manifest2hcl-path"
        echo "$RUNNER_TEMP/manifest2hcl-path" >> "$GITHUB_PATH"

    # Inputs reach the script as variables, so that none is ever read as code.
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
        SYNC: ${{ inputs.sync }}
      run: |
        status=0
        lint=(manifest2hcl lint --output-format github)
        if [ "$STRICT" = true ]; then lint+=(--strict); fi
        lint+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then lint+=("$path"); fi
        done <<< "$PATHS"
        if [ -n "$PATHS" ]; then "${lint[@]}" || status=$?; fi
        if [ "$SYNC" = true ]; then manifest2hcl sync --if-configured --diff || status=$?; fi
        exit "$status"
