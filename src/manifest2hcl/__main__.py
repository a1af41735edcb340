from manifest2hcl.cli import run

run()
