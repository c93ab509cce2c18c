/*
 * The sandbox's addresses are from a block of multicast addresses that is reserved and unused. Kubernetes takes them
 * like any other, but the kernel refuses a TCP connection to one at once, without sending a packet. A private or
 * documentation range would be sent to the default gateway, where it hangs or finds somebody's machine.
 */

export const SANDBOX_HOST_IP = '231.1.0.1';
export const SANDBOX_POD_RANGE = '231.2.0.0/16';
export const SANDBOX_SERVICE_RANGE = '231.3.0.0/16';

/** Finds the address of the sandbox's node, or of one of its Pods or Services, in a text. */
export const SANDBOX_ADDRESS = /(?<![\d.])231\.[1-3]\.\d{1,3}\.\d{1,3}(?!\d)/;
