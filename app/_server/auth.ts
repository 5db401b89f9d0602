import NextAuth, { CredentialsSignin, type NextAuthConfig, type User } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { sessionSeconds, signInToDemo, signInWithPassword } from "@/lib/people/sessions";
import { isFault } from "@/lib/platform/fault";
import { runtime } from "@/lib/platform/runtime";

declare module "next-auth" {
  interface Session {
    token?: string;
  }
}

/** next-auth calls it a user, but all that its cookie carries is a session's token. */
async function admit(session: Promise<string>): Promise<User> {
  try {
    return { id: await session };
  } catch (error) {
    throw isFault(error) ? new CredentialsSignin(error.message, { cause: { err: error } }) : error;
  }
}

export const authConfig = (): NextAuthConfig => ({
  secret: runtime().config.secret,
  trustHost: true,
  session: { strategy: "jwt", maxAge: sessionSeconds },
  pages: { signIn: "/sign-in" },
  // Cookies ignore the port, so the demo would otherwise sign its visitor out of the real service.
  cookies: runtime().config.demo
    ? { sessionToken: { name: "countersign-demo.session-token" } }
    : {},
  providers: [
    Credentials({
      id: "password",
      authorize: ({ email, password }, { headers }) =>
        admit(signInWithPassword(String(email), String(password), headers.get("user-agent"))),
    }),
    Credentials({
      id: "demo",
      authorize: ({ email }, { headers }) =>
        admit(signInToDemo(String(email), headers.get("user-agent"))),
    }),
  ],
  callbacks: {
    jwt: ({ token }) => ({ sub: token.sub }),
    session: ({ session, token }) => ({ expires: session.expires, token: token.sub }),
  },
  // Its failures reach the caller, and a wrong password or an old cookie is no news for the log.
  logger: { error: () => undefined },
});

export const { auth, signIn, signOut } = NextAuth(authConfig);
