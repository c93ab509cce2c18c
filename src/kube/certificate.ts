import {KeyObject, randomBytes, webcrypto} from 'node:crypto';
import * as x509 from '@peculiar/x509';
import {TOOL} from '../model/tool.js';

const ALGORITHM = {name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256'};
const DAY_MS = 24 * 60 * 60 * 1000;

/** Each is PEM text. */
export interface Certificate {
  ca: string;
  cert: string;
  key: string;
}

/**
 * A server and client certificate for 127.0.0.1, localhost and `hosts`, signed by a new CA whose key is discarded.
 * Strict verifiers (Python 3.13) require the key usages and key identifiers.
 */
export async function loopbackCertificate(subjectName = 'CN=localhost', hosts: string[] = []): Promise<Certificate> {
  const [caKeys, keys] = await Promise.all([newKeys(), newKeys()]);
  const issuer = `CN=${TOOL} CA ${randomBytes(4).toString('hex')}`;
  const issue = async (subject: string, publicKey: webcrypto.CryptoKey, extensions: x509.Extension[]) => {
    const certificate = await x509.X509CertificateGenerator.create({
      // The leading byte keeps the number positive and its encoding minimal.
      serialNumber: `01${randomBytes(15).toString('hex')}`,
      subject,
      issuer,
      notBefore: new Date(Date.now() - DAY_MS),
      notAfter: new Date(Date.now() + 365 * DAY_MS),
      publicKey,
      signingKey: caKeys.privateKey,
      signingAlgorithm: ALGORITHM,
      extensions: [
        ...extensions,
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(caKeys.publicKey),
      ],
    });
    return `${certificate.toString('pem')}\n`;
  };
  return {
    ca: await issue(issuer, caKeys.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    cert: await issue(subjectName, keys.publicKey, [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth, x509.ExtendedKeyUsage.clientAuth]),
      new x509.SubjectAlternativeNameExtension([
        ...['localhost', ...hosts].map((value) => ({type: 'dns' as const, value})),
        {type: 'ip', value: '127.0.0.1'},
      ]),
    ]),
    key: KeyObject.from(keys.privateKey).export({type: 'pkcs8', format: 'pem'}).toString(),
  };
}

function newKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}
