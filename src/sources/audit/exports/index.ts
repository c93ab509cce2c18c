import {aks} from './aks.js';
import type {CloudExport} from './cloud-export.js';
import {gke} from './gke.js';

export const EXPORTS: readonly CloudExport[] = [gke, aks];
