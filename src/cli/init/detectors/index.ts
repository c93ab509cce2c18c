import type {Detector} from '../detector.js';
import {chart} from './chart.js';
import {go} from './go.js';
import {java} from './java.js';
import {kopf} from './kopf.js';
import {kubeRs} from './kube-rs.js';
import {kubebuilder} from './kubebuilder.js';
import {operatorSdk} from './operator-sdk.js';

/** The command comes from the first detector that gives one, and so do the manifests that install the operator. */
export const DETECTORS: Detector[] = [operatorSdk, kubebuilder, go, java, kubeRs, kopf, chart];
