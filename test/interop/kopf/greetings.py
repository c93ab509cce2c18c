"""What both modes share: the connection, and the ConfigMap that a Greeting asks for."""

import os
import threading
from http import HTTPStatus

import kopf
import kubernetes
from kubernetes.client.rest import ApiException

GREETINGS = ("example.com", "v1", "greetings")
WORDS = {"en": "hello", "fr": "bonjour"}
# kopf waits a minute by default, which is longer than a trial may take to settle.
RETRY_SECONDS = 0.5

# Indexed, so that without the variable this fails and never falls back to the user's own cluster.
api = kubernetes.config.new_client_from_config(os.environ["KUBECONFIG"])
core = kubernetes.client.CoreV1Api(api)
custom = kubernetes.client.CustomObjectsApi(api)
locks = [threading.Lock() for _ in range(16)]


@kopf.on.login()
def login(**kwargs):
    return kopf.login_with_kubeconfig(**kwargs)


def unless_missing(read, *args):
    try:
        return read(*args)
    except ApiException as error:
        if error.status != HTTPStatus.NOT_FOUND:
            raise
        return None


def desired_child(greeting):
    spec = greeting["spec"]
    word = WORDS[spec["language"]]
    child = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": greeting["metadata"]["name"]},
        "data": {"text": word.upper() if spec.get("loud") else word},
    }
    kopf.adopt(child, owner=greeting)
    return child


def matches(current, child):
    owners = [owner.uid for owner in current.metadata.owner_references or []]
    return (
        current.data == child["data"]
        # kopf.adopt copies the Greeting's labels, so they have to follow it too.
        and (current.metadata.labels or {}) == child["metadata"].get("labels", {})
        and owners == [owner["uid"] for owner in child["metadata"]["ownerReferences"]]
    )


def sync(namespace, name):
    """Creates or corrects a Greeting's ConfigMap. A 409 is raised, for kopf to log."""
    # kopf orders the handlers of one object, but those of a Greeting and of its ConfigMap run side by side.
    with locks[hash((namespace, name)) % len(locks)]:
        group, version, plural = GREETINGS
        greeting = unless_missing(custom.get_namespaced_custom_object, group, version, namespace, plural, name)
        if greeting is None or "deletionTimestamp" in greeting["metadata"]:
            return
        child = desired_child(greeting)
        current = unless_missing(core.read_namespaced_config_map, name, namespace)
        if current is None:
            core.create_namespaced_config_map(namespace, child)
        elif not matches(current, child):
            child["metadata"]["resourceVersion"] = current.metadata.resource_version
            core.replace_namespaced_config_map(name, namespace, child)
