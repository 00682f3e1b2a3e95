/**
 * Runs before the first paint. The opening picture in `index.html` is for a first visitor: someone with saved work, or
 * with an address that leads elsewhere, must not see it flash by.
 */
function stored(key: string): string | null {
  try {
    return sessionStorage.getItem(key) ?? localStorage.getItem(key);
  } catch {
    // Storage is blocked, so nothing was saved.
    return null;
  }
}

const { dataset } = document.documentElement;
const leadsElsewhere = !["", "#/"].includes(location.hash);
if (leadsElsewhere || stored("joinlens.current")) dataset.elsewhere = "";
dataset.theme = stored("joinlens.theme") ?? "system";

export {};
