"""Numbers in the address of a request."""

from starlette.requests import Request

from crossling_ner.errors import UserError
from crossling_ner.workbench.project import NotFound


def id_in(request: Request) -> int:
    """The `{id}` of the route's path. Starlette's own `int` fails on a very long one."""
    given = request.path_params["id"]
    if not (given.isdecimal() and len(given) < 18):
        raise NotFound("there is nothing with that id; reload the page")
    return int(given)


def number_in(request: Request, key: str, default: int = 0) -> int:
    """The whole number that the query gives for `key`, or else `default`."""
    given = request.query_params.get(key, str(default))
    if not (given.isdecimal() and len(given) < 10):
        raise UserError(f'"{key}" must be a whole number from 0')
    return int(given)
