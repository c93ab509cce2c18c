import {aks} from './aks.js';
import {eks} from './eks.js';
import type {CloudExport} from './cloud-export.js';
import {gke} from './gke.js';

/** OpenShift needs no entry: its lines are native ones, after a node's name. */
export const EXPORTS: readonly CloudExport[] = [gke, aks, eks];
