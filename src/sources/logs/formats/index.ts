import type {LogFormat} from '../format.js';
import {java} from './java.js';
import {json} from './json.js';
import {klog} from './klog.js';
import {kubeRs} from './kube-rs.js';
import {logrus} from './logrus.js';
import {python} from './python.js';
import {zapConsole} from './zap-console.js';
import {zerolog} from './zerolog.js';

/** The first format that parses a line wins. */
export const FORMATS: LogFormat[] = [json, klog, zapConsole, zerolog, logrus, python, kubeRs, java];
