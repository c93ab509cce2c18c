import {aks} from './aks.js';
import {eks} from './eks.js';
import type {Export} from './export.js';
import {gke} from './gke.js';

/** OpenShift needs no entry: its lines are native ones, after a node's name. */
export const EXPORTS: readonly Export[] = [gke, aks, eks];
