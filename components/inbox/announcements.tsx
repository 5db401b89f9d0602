import { Bell, BellOff } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import type { Inbox } from "@/lib/proposals/inbox";
import { useToast } from "../shell/toasts";
import { Button } from "../ui/button";
import { useHydrated } from "../ui/use-hydrated";
import { counted } from "../ui/words";

const setting = "countersign.notify";

const notifies = (): boolean =>
  "Notification" in window &&
  Notification.permission === "granted" &&
  localStorage.getItem(setting) === "yes";

/** Keeps the count in the tab's title, and announces an arrival to someone who is looking elsewhere. */
export function useAnnouncements({ counts: { waiting }, newest }: Inbox): void {
  const router = useRouter();

  useEffect(() => {
    function count(): void {
      const title = (waiting > 0 ? `(${waiting}) ` : "") + document.title.replace(/^\(\d+\) /, "");
      if (document.title && title !== document.title) document.title = title;
    }
    // Each page sets its own title, whenever it arrives.
    const observer = new MutationObserver(count);
    observer.observe(document.head, { childList: true, subtree: true, characterData: true });
    count();
    return () => {
      observer.disconnect();
      document.title = document.title.replace(/^\(\d+\) /, "");
    };
  }, [waiting]);

  const announced = useRef(newest?.id ?? "");
  const announce = useEffectEvent(() => {
    // Ids are in order of time.
    if (!newest || newest.id <= announced.current) return;
    announced.current = newest.id;
    if (document.hasFocus() || !notifies()) return;
    // A notification can show on a locked screen, so it carries no parameters.
    const notice = new Notification(`${newest.agent} asks for ${newest.type}`, {
      body: `In ${newest.environment}. ${counted(waiting, "proposal is", "proposals are")} waiting.`,
      tag: "countersign",
    });
    notice.addEventListener("click", () => {
      focus();
      router.push(`/proposals/${newest.id}`);
    });
  });
  useEffect(() => announce(), [newest?.id]);
}

export function NotificationSwitch(): ReactNode {
  const toast = useToast();
  const [chosen, setChosen] = useState<boolean>();
  const hydrated = useHydrated();
  const on = chosen ?? (hydrated && notifies());

  async function toggle(): Promise<void> {
    const granted =
      !on && "Notification" in window && (await Notification.requestPermission()) === "granted";
    localStorage.setItem(setting, granted ? "yes" : "no");
    setChosen(granted);
    toast(
      on || granted
        ? `Desktop notifications are ${granted ? "on" : "off"}.`
        : "This browser does not allow notifications here. Check its settings for this site.",
    );
  }
  return (
    <Button
      small
      aria-label="Desktop notifications"
      title="Desktop notifications"
      aria-pressed={on}
      onClick={() => void toggle()}
    >
      {on ? <Bell aria-hidden /> : <BellOff aria-hidden className="text-soft" />}
    </Button>
  );
}
