import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { viewerOfSession } from "@/lib/people/sessions";
import type { Viewer } from "@/lib/people/standing";
import { runtime } from "@/lib/platform/runtime";
import { auth } from "./auth";

/** Empty for someone who is signed out. */
export const sessionToken = async (): Promise<string> => (await auth())?.token ?? "";

/** The session, the account and its roles, read from the database once for each request. */
export const currentViewer = cache(async (): Promise<Viewer | undefined> => {
  const token = await sessionToken();
  return token ? viewerOfSession(token) : undefined;
});

/** A path on this site, or the root for anything that leads elsewhere. */
export function ownUrl(path: string | null | undefined): URL {
  const { url } = runtime().config;
  const parsed = URL.parse(path ?? "/", url);
  const isOwn = parsed?.origin === url && !parsed.pathname.startsWith("//");
  return isOwn ? parsed : new URL(url);
}

export async function requestedUrl(): Promise<URL> {
  const url = ownUrl((await headers()).get("x-countersign-url"));
  url.searchParams.delete("_rsc");
  return url;
}

/** Every page calls this for itself. Signing in leads back to the page that was asked for. */
export async function requireViewer(): Promise<Viewer> {
  const viewer = await currentViewer();
  if (viewer) return viewer;
  const { pathname, search } = await requestedUrl();
  redirect(
    pathname === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(pathname + search)}`,
  );
}

export function hasInbox({ roles }: Viewer): boolean {
  return roles.includes("reviewer") || roles.includes("owner");
}

export function homeOf(viewer: Viewer): string {
  if (hasInbox(viewer)) return "/inbox";
  return viewer.roles.includes("auditor") ? "/history" : "/agents";
}
