import { z } from "zod";
import { displayName, emailAddress } from "../manage-people";

type Claims = Record<string, unknown>;

/** What a provider has said of the person who is signing in. */
export interface Assertion {
  issuer: string;
  subject: string;
  /** Present only if the provider has verified it. */
  email?: string;
  name?: string;
  groups: string[];
  authTime?: Date;
}

const identity = z.object({
  sub: z.string().regex(/^[^\p{Cc}\p{Cs}]{1,255}$/u),
  auth_time: z.number().positive().optional(),
});

const verified = z
  .object({
    // Checked before its case is folded, which would turn the Kelvin sign into a k.
    email: z
      .string()
      .regex(/^[ -~]+$/)
      .pipe(emailAddress),
    email_verified: z.unknown().optional(),
    xms_edov: z.unknown().optional(),
  })
  // Cognito sends a string, and Entra has a claim of its own.
  .refine(({ email_verified, xms_edov }) => String(email_verified ?? xms_edov) === "true");

/** Each claim comes from the ID token or, failing that, from userinfo. */
export function assertionOf(
  { issuer, groupsClaim }: { issuer: string; groupsClaim: string },
  idToken: Claims,
  userinfo: Claims,
): Assertion {
  const { sub: subject, auth_time } = identity.parse(idToken);
  const groups = [idToken[groupsClaim] ?? userinfo[groupsClaim]].flat();
  return {
    ...{ issuer, subject },
    // An address and the word that it is verified must come from the same place.
    email: (verified.safeParse(idToken).data ?? verified.safeParse(userinfo).data)?.email,
    name: displayName.safeParse(idToken.name ?? userinfo.name).data,
    groups: groups.filter((group) => typeof group === "string"),
    authTime: auth_time ? new Date(auth_time * 1000) : undefined,
  };
}
