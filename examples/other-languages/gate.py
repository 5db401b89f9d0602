import json
import os
import sys
import uuid
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit


class NotRun(Exception):
    """The action did not run in this process."""


def api(method, path, body=None):
    # Unlike urllib, http.client follows no redirect, so the key goes nowhere else.
    url = urlsplit(os.environ["COUNTERSIGN_URL"].rstrip("/"))
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    connection = connect(url.netloc, timeout=45)
    headers = {
        "Authorization": f"Bearer {os.environ['COUNTERSIGN_KEY']}",
        "Content-Type": "application/json",
    }
    try:
        connection.request(method, f"{url.path}/api/v1{path}", body and json.dumps(body), headers)
        response = connection.getresponse()
        if response.status not in (200, 201):
            raise RuntimeError(f"HTTP {response.status}: {response.read().decode()}")
        return json.load(response)
    finally:
        connection.close()


def guard(action, run, lease_seconds=60):
    """Proposes the action, waits, and calls run(params) once if it is granted."""
    action = {"environment": "production", **action}
    try:
        proposal = api("POST", "/proposals", {"action": action})
        print("Review it at", proposal["url"], file=sys.stderr)
        path = f"/proposals/{proposal['id']}"
        while proposal["status"] == "pending":
            proposal = api("GET", f"{path}?wait=30")
        if proposal["status"] == "narrowed":
            action["params"] = proposal["grant"]["action"]["params"]
        elif proposal["status"] != "approved":
            raise RuntimeError(proposal.get("feedback", {}).get("message", proposal["status"]))

        # Only the process whose redemption succeeds may run the action.
        request = {"attempt": str(uuid.uuid4()), "action": action, "leaseSeconds": lease_seconds}
        execution = api("POST", f"{path}/redeem", request)
        terms = execution["status"], execution["mode"], execution["action"]
        if terms != ("executing", "live", action):
            raise RuntimeError("The reply is not an execution of this action.")
        outcome = f"/executions/{execution['id']}/outcome"
    except Exception as error:
        raise NotRun(error) from error

    status = "unknown"  # An exception can come after the destination has acted.
    try:
        result = run(execution["action"]["params"])
        status = "succeeded"
        return result
    finally:
        api("POST", outcome, {"status": status})


if __name__ == "__main__":
    flush = {"type": "cache.flush", "params": {"regions": ["eu", "us"]}}
    try:
        guard(flush, lambda params: print("Flushed", *params["regions"]))
    except NotRun as error:
        sys.exit(f"Nothing ran: {error}")
