import type { ReactNode } from "react";
import { requireViewer } from "@/app/_server/viewer";
import { SettingsTabs } from "@/components/settings/tabs";

/** The tabs only lead the way. Each page checks for itself who may see it. */
export default async function SettingsLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  const { roles } = await requireViewer();
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <SettingsTabs roles={roles} />
      <div className="flex min-h-0 flex-1">{children}</div>
    </div>
  );
}
