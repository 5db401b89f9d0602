import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../ui/empty";

export function NoAccess(): ReactNode {
  return (
    <Empty icon={Lock} title="Action types are for owners">
      <p>
        Describing one needs the owner or admin role, and auditors can read them. Ask an admin if
        you need a role.
      </p>
    </Empty>
  );
}
