"""What both modes share: the connection, and the ConfigMap that a Greeting asks for."""

import os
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


def sync_child(greeting):
    """Creates or corrects the ConfigMap. A 409 is raised, for kopf to log."""
    child = desired_child(greeting)
    name, namespace = child["metadata"]["name"], child["metadata"]["namespace"]
    current = unless_missing(core.read_namespaced_config_map, name, namespace)
    if current is None:
        core.create_namespaced_config_map(namespace, child)
        return name

    owners = [owner.uid for owner in current.metadata.owner_references or []]
    if current.data != child["data"] or owners != [greeting["metadata"]["uid"]]:
        child["metadata"]["resourceVersion"] = current.metadata.resource_version
        core.replace_namespaced_config_map(name, namespace, child)
    return name
