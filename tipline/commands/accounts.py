"""Make and remove the desk's accounts, and tokens for the API."""

import argparse
import sys
from getpass import getpass

from tipline.bot.desk.roles import Role
from tipline.core.errors import TiplineError
from tipline.core.text.language import LANGUAGES

ACTIONS = {
    "add": "make an account, or set its password anew; the password is asked for, or read from standard input",
    "token": "print a new API token for an account, which is made if need be; its last token stops working",
    "remove": "remove an account, with its sessions and token",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help="show every account")
    for name, what_it_does in ACTIONS.items():
        action = actions.add_parser(name, help=what_it_does, description=what_it_does)
        action.add_argument("name", metavar="NAME")
        if name == "add":
            action.add_argument("--language", choices=LANGUAGES, help="of their pages (default: en)")
        if name != "remove":
            roles = [role.value for role in Role]
            action.add_argument("--role", choices=roles, help="what it may do (default: as before; admin if it is new)")


async def run(arguments: argparse.Namespace) -> None:
    from tipline.assembly.records import open_records
    from tipline.bot.desk.accounts import Accounts, account_name
    from tipline.settings import Settings

    async with open_records(Settings.load()) as database:
        accounts = Accounts(database)
        if arguments.action == "add":
            await accounts.set_password(arguments.name, _password(), arguments.language, _role(arguments))
            print(f"{account_name(arguments.name)} can sign in at /desk.")
        elif arguments.action == "token":
            print(await accounts.new_token(arguments.name, _role(arguments)))
        elif arguments.action == "remove":
            await accounts.remove(arguments.name)
        else:
            for one in await accounts.where():
                keys = ["password"] * one.has_password + ["token"] * one.has_token
                print(one.name, one.language, *keys, *[one.role] * (one.role != Role.ADMIN), sep="\t")


def _role(arguments: argparse.Namespace) -> Role | None:
    return Role(arguments.role) if arguments.role else None


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n").removeprefix("\ufeff")
    if (password := getpass("Password: ")) != getpass("Again: "):
        raise TiplineError("The two passwords differ.")
    return password
