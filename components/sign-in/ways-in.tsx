import type { ReactNode } from "react";
import type { WaysIn } from "@/lib/people/ways-in";
import { Tag } from "../ui/tag";

export function WaysInTags({ passwordsOn, hasPassword, hasIdentity }: WaysIn): ReactNode {
  const usesPassword = passwordsOn && hasPassword;
  if (!hasIdentity && !usesPassword) {
    return <Tag tone="warn">{passwordsOn ? "no password yet" : "no single sign-on yet"}</Tag>;
  }
  return (
    <>
      {hasIdentity && <Tag>single sign-on</Tag>}
      {usesPassword && <Tag>password</Tag>}
    </>
  );
}
