import click

from judge.cli.outputs import STDOUT, save
from judge.spec.schema import json_schema


@click.command("schema")
@click.argument("kind", type=click.Choice(["problem", "judge"]), default="problem")
def command(kind: str) -> None:
    """Print the JSON Schema of problem.yaml or judge.yaml."""
    save(STDOUT, json_schema(kind))
