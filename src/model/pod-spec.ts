// Kubernetes' own types for a Pod's spec. They are only types, so the client library is not loaded.
export type {V1Container} from '@kubernetes/client-node/dist/gen/models/V1Container.js';
export type {V1KeyToPath} from '@kubernetes/client-node/dist/gen/models/V1KeyToPath.js';
export type {V1PodSpec} from '@kubernetes/client-node/dist/gen/models/V1PodSpec.js';
export type {V1Volume} from '@kubernetes/client-node/dist/gen/models/V1Volume.js';
