"""Keeps a ConfigMap in step with each Greeting, whichever of the two changes."""

import kopf

from greetings import GREETINGS, RETRY_SECONDS, custom, sync_child, unless_missing


@kopf.on.create(*GREETINGS, backoff=RETRY_SECONDS)
def create_fn(body, **_):
    return {"configMap": sync_child(body)}


@kopf.on.update(*GREETINGS, backoff=RETRY_SECONDS)
def update_fn(body, **_):
    return {"configMap": sync_child(body)}


@kopf.on.resume(*GREETINGS, backoff=RETRY_SECONDS)
def resume_fn(body, **_):
    sync_child(body)


def has_greeting(meta, **_):
    return any(owner["kind"] == "Greeting" for owner in meta.get("ownerReferences", []))


@kopf.on.event("v1", "configmaps", when=has_greeting)
def repair_fn(name, namespace, **_):
    # kopf never retries an event handler. After a 409 it needn't: the write that won is the next event.
    group, version, plural = GREETINGS
    greeting = unless_missing(custom.get_namespaced_custom_object, group, version, namespace, plural, name)
    if greeting and "deletionTimestamp" not in greeting["metadata"]:
        sync_child(greeting)
