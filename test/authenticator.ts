import { generateKeyPairSync, hash, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "webauthn-server/helpers";

const [present, verified, attested] = [0x01, 0x04, 0x40];
const text = (bytes) => Buffer.from(bytes).toString("base64url");
const sha256 = (data) => hash("sha256", data, "buffer");

/** One ES256 passkey in software. Like a synced one, it keeps no counter unless given one. */
export function newAuthenticator() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const id = randomBytes(16);
  const credential = {
    id: text(id),
    rawId: text(id),
    type: "public-key",
    clientExtensionResults: {},
  };

  function parts(
    type,
    challenge,
    rpId,
    { unlocked = true, counter = 0, origin = `http://${rpId}` },
  ) {
    const flags = present | (unlocked ? verified : 0) | (type === "webauthn.create" ? attested : 0);
    return {
      client: Buffer.from(JSON.stringify({ type, challenge, origin })),
      data: Buffer.from([...sha256(rpId), flags, 0, 0, 0, counter]),
    };
  }

  return {
    create({ ticket, toCreate: { challenge, rp } }, manner = {}) {
      const { client, data } = parts("webauthn.create", challenge, rp.id, manner);
      const { x, y } = publicKey.export({ format: "jwk" });
      const [left, right] = [x, y].map((part) => Buffer.from(part, "base64url"));
      const key = isoCBOR.encode(
        new Map([
          [1, 2],
          [3, -7],
          [-1, 1],
          [-2, left],
          [-3, right],
        ]),
      );
      const authData = Buffer.from([...data, ...Buffer.alloc(16), 0, id.length, ...id, ...key]);
      const object = new Map(Object.entries({ fmt: "none", attStmt: new Map(), authData }));
      const response = {
        clientDataJSON: text(client),
        attestationObject: text(isoCBOR.encode(object)),
      };
      return { ticket, created: { ...credential, response } };
    },
    sign({ ticket, toSign: { challenge, rpId } }, manner = {}) {
      const { client, data } = parts("webauthn.get", challenge, rpId, manner);
      const signature = text(sign("sha256", Buffer.concat([data, sha256(client)]), privateKey));
      const response = { clientDataJSON: text(client), authenticatorData: text(data), signature };
      return { ticket, assertion: { ...credential, response } };
    },
  };
}
