import { test } from "vitest";
import { finished, inSight, openPage, orders, press, sees, useBrowser } from "../../test/support/page.js";

useBrowser();

test.each([320, 1440])("brings a hit in a long message, and a value, into sight at %i px", async (width) => {
  const { page, url } = await openPage({}, { viewport: { width, height: 640 } });
  const filler = "The parcel has not come. ".repeat(400);
  const long = { role: "user", content: `Decoded. ${filler}The code is ZX-90817. ${filler}` };
  const body = JSON.stringify({ messages: [...orders(20), long, ...orders(60).slice(21)] });
  await fetch(`${url}/v1/threads/t/messages`, { method: "POST", body });
  await page.goto(`${url}/#thread=t`);
  await press(page, "Search");
  await page.getByRole("searchbox").fill("code");
  await page.locator(".results button").click();
  await sees(page, ".history [aria-current=true]", "The code is ZX-90817.");
  await inSight(page, ".history mark");

  await press(page, "Replay");
  await finished(page);
  await page.getByRole("radio", { name: "Values" }).check();
  const value = page.locator(".value button").first();
  await value.evaluate((button) => button.scrollIntoView({ block: "start" }));
  await value.click();
  await sees(page, ".history mark", await value.innerText());
  await inSight(page, ".history mark");
});
