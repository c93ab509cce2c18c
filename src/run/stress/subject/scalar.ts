import type {Json} from '../../../model/object.js';

const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:[yY]|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:[nN]|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const WITH_BASE = /^(?:0x[\da-f]+|0o[0-7]+|0b[01]+)$/i;
const DECIMAL = /^(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

/**
 * What kubectl makes of an unquoted value. It follows neither YAML 1.1 nor 1.2: `yes` is true and `0644` is octal, but
 * dates and `12:30` stay text.
 */
export function plainScalar(text: string): Json {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text
    .replaceAll('_', '')
    .replace(/^[-+]/, '')
    .replace(/^0(?=[0-7]+$)/, '0o');
  const size = WITH_BASE.test(digits) || DECIMAL.test(digits) ? Number(digits) : NaN;
  if (!Number.isFinite(size)) return text;
  return text.startsWith('-') ? 0 - size : size;
}
