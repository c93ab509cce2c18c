import {Flags} from '@oclif/core';
import type {SandboxOptions} from '../sandbox/sandbox.js';
import {DEFAULT_VERSION} from '../sandbox/version.js';

const helpGroup = 'SANDBOX';

export const sandboxFlags = {
  'kubernetes-version': Flags.string({
    summary: `Kubernetes version of the sandbox, such as 1.31 or 1.29.4 (default: ${DEFAULT_VERSION})`,
    helpValue: 'VERSION',
    helpGroup,
  }),
  controllers: Flags.string({
    summary: "Built-in controllers that the sandbox runs, such as '*,-deployment', or none (default: *)",
    helpValue: 'LIST',
    helpGroup,
  }),
  assets: Flags.string({
    summary: 'Folder with etcd, kube-apiserver and kube-controller-manager (default: $KUBEBUILDER_ASSETS)',
    helpValue: 'DIR',
    helpGroup,
  }),
};

export function sandboxOptions(flags: {
  'kubernetes-version'?: string;
  controllers?: string;
  assets?: string;
}): Pick<SandboxOptions, 'version' | 'controllers' | 'assets'> {
  return {version: flags['kubernetes-version'], controllers: flags.controllers, assets: flags.assets};
}
