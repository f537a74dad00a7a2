"""`waygym data`."""

from argparse import Namespace

from .common import Commands, add_command, show


def add_commands(commands: Commands) -> None:
    actions = commands.add_parser("data", help="list or fetch the named data sets")
    actions = actions.add_subparsers(metavar="ACTION", required=True)
    add_command(actions, "list", "show each data set's origin, terms and citation", list_data)
    add_command(actions, "get", "fetch and check a data set, and print its folder", get_data).add_argument(
        "name"
    )


def list_data(args: Namespace) -> None:
    from ..problems.datasets import registry

    entries, blocks = [], []
    for entry in registry().values():
        folder = entry.find()
        facts = {"origin": entry.origin, "terms": entry.terms, "citation": entry.citation}
        about = {"name": entry.name, "problem": entry.problem, "description": entry.description}
        entries.append({**about, **facts, "folder": folder and str(folder)})
        lines = [
            f"  {key:9}{value}" for key, value in {**facts, "folder": folder or "not fetched yet"}.items()
        ]
        blocks.append("\n".join([f"{entry.name} ({entry.problem}): {entry.description}", *lines]))
    show(args, {"datasets": entries}, "\n\n".join(blocks))


def get_data(args: Namespace) -> None:
    from ..problems.datasets import dataset

    folder = str(dataset(args.name).fetch())
    show(args, {"name": args.name, "folder": folder}, folder)
