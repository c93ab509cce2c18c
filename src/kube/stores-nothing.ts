/** Every resource in these groups is a query that stores nothing, such as TokenReview or SubjectAccessReview. */
const REVIEW = /^[^.]+\.(?:authentication\.k8s\.io|authorization\.k8s\.io)$|^[^.]+reviews\.[^.]+\.openshift\.io$/;
const CONNECTIONS = new Set(['exec', 'attach', 'portforward', 'proxy']);

/** Whether a request with a write's verb can never change a stored object. */
export function storesNothing(resource: string, subresource: string | undefined): boolean {
  if (subresource === undefined) return REVIEW.test(resource);
  return CONNECTIONS.has(subresource) || (resource === 'serviceaccounts' && subresource === 'token');
}
