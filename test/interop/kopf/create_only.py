"""Flawed: all the work is in the create handler, so the ConfigMap keeps the first spec for ever."""

import kopf

from greetings import GREETINGS, RETRY_SECONDS, sync


@kopf.on.create(*GREETINGS, backoff=RETRY_SECONDS)
def create_fn(namespace, name, **_):
    sync(namespace, name)
    return {"configMap": name}
