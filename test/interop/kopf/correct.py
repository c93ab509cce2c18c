"""Keeps a ConfigMap in step with each Greeting, whichever of the two changes."""

import kopf

from greetings import GREETINGS, RETRY_SECONDS, sync


@kopf.on.create(*GREETINGS, backoff=RETRY_SECONDS)
def create_fn(namespace, name, **_):
    sync(namespace, name)
    return {"configMap": name}


@kopf.on.update(*GREETINGS, backoff=RETRY_SECONDS)
def update_fn(namespace, name, **_):
    sync(namespace, name)
    return {"configMap": name}


@kopf.on.resume(*GREETINGS, backoff=RETRY_SECONDS)
def resume_fn(namespace, name, **_):
    sync(namespace, name)


def has_greeting(meta, **_):
    return any(owner["kind"] == "Greeting" for owner in meta.get("ownerReferences", []))


@kopf.on.event("v1", "configmaps", when=has_greeting)
def repair_fn(name, namespace, **_):
    # kopf never retries an event handler. After a 409 it needn't: the write that won is the next event.
    sync(namespace, name)
