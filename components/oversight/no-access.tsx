import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../ui/empty";

export function NoAccess(): ReactNode {
  return (
    <Empty icon={Lock} title="This page is for auditors and admins">
      <p>Ask an admin for the auditor role if you need it.</p>
    </Empty>
  );
}
