#!/bin/sh
set -eu

action='{"type": "cache.flush", "params": {"region": "eu"}}'
flush() { echo "Flushed eu"; }

api() {
  path=$1 && shift
  curl --silent --show-error --fail-with-body --max-time 45 "$COUNTERSIGN_URL/api/v1$path" \
    -H "Authorization: Bearer $COUNTERSIGN_KEY" -H 'Content-Type: application/json' "$@"
}
stop() { echo "Nothing ran: $reply" >&2 && exit 1; }
# A reply begins with these fields. Anchored there, no parameter can pass for one of them.
id() { printf %s "$reply" | sed -n 's/^{"id":"\([0-9a-f-]*\)",.*/\1/p'; }
is() { case $reply in "{\"id\":\"$(id)\",\"status\":$1"*) ;; *) false ;; esac; }

reply=$(api /proposals -d "{\"action\": $action}") || stop
echo "Review it at $COUNTERSIGN_URL/proposals/$(id)" >&2
while is '"pending"'; do
  reply=$(api "/proposals/$(id)?wait=30") || stop
done
is '"approved"' || stop

# Only the process whose redemption succeeds may run the action.
attempt=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
reply=$(api "/proposals/$(id)/redeem" -d "{\"attempt\": \"$attempt\", \"action\": $action}") || stop
is '"executing","mode":"live"' || stop

# Inside an `if`, or before `||`, the shell would ignore `set -e` and go on after a failed step.
set +e
(set -e; flush)
case $? in 0) status=succeeded ;; *) status=failed ;; esac
set -e
api "/executions/$(id)/outcome" -d "{\"status\": \"$status\"}" >/dev/null
[ $status = succeeded ]
