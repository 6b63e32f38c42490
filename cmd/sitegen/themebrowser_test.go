package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"sitegen/internal/testenv"
)

func TestThemeInBrowser(t *testing.T) {
	tab := openThemeTab(t)
	_, err := chromedp.CallBrowser(tab.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: cdpbrowser.PermissionSettingGranted,
	})
	tab.must(err)
	tab.run("search", themeTab.testSearch)
	tab.run("keyboard", themeTab.testKeyboard)
	tab.run("tabs", themeTab.testTabs)
	tab.run("copy", themeTab.testCopy)
	tab.run("scheme", themeTab.testScheme)
	tab.run("phone menu", themeTab.testPhoneMenu)
	tab.run("measured row", themeTab.testMeasuredRow)
	tab.run("sidebar", themeTab.testSidebar)
	tab.run("outline", themeTab.testOutline)
	tab.run("redirect", themeTab.testRedirect)
	tab.run("print", themeTab.testPrint)
	tab.run("axe", themeTab.testAxe)
	tab.run("no script", themeTab.testNoScript)
}

func (tab themeTab) testSearch() {
	tab.expect(`performance.getEntriesByType("resource").some((r) => /_search|dialog/.test(r.name))`, "false")
	tab.press("/paraffin")
	tab.expect(`$("[role=option] mark").textContent`, "Paraffin")
	tab.press(kb.Enter)
	tab.expect(`location.pathname + location.hash + " " + document.readyState`, "/docs/prose/#callouts complete")

	tab.do(chromedp.KeyEvent("k", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	tab.press("sentence")
	tab.expect(`$("dialog [role=status]").textContent`, "Results: 10")
	tab.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowUp)
	tab.expect(`$$("[role=option]").findIndex((o) => o.id === document.activeElement.getAttribute("aria-activedescendant"))`, "1")
	tab.expectAccessible()
	tab.press(kb.Escape)
	tab.expect(`$("dialog").open`, "false")
	tab.press("/zzzzqq")
	tab.expect(`$("dialog [role=status]").textContent`, "No page matches.")
}

func (tab themeTab) testKeyboard() {
	tab.open("prose/")
	tab.press(kb.Tab + kb.Tab + kb.Enter + kb.Tab)
	tab.expect(`document.activeElement.matches(".site-nav a")`, "true")

	tab.click(".forms summary")
	tab.press(strings.Repeat(kb.Tab, 4))
	tab.expect(`$(".forms .pull-down").open`, "false")

	tab.do(chromedp.Evaluate[chromedp.Void](`scrollTo(0, 600), document.querySelector(".open-search").focus()`))
	tab.press(kb.Tab)
	tab.expect(`scrollY`, "600")
}

func (tab themeTab) testTabs() {
	const panels = `shown(".tab").map((t) => t.dataset.label)`
	tab.open("prose/")
	tab.expect(panels, "npm,npm")
	tab.click("[role=tab]:last-child")
	tab.expect(panels, "pnpm,pnpm")
	tab.open("prose/")
	tab.expect(panels, "pnpm,pnpm")
	tab.click("[role=tab]:last-child")
	tab.press(kb.ArrowRight)
	tab.expect(panels+` + " " + document.activeElement.textContent`, "npm,npm npm")
	tab.expect(`shown("[href='#hidden-heading']").length`, "0")
	tab.do(chromedp.Evaluate[chromedp.Void](`location.hash = "hidden-heading"`))
	tab.expect(panels, "npm,pnpm")
}

func (tab themeTab) testCopy() {
	const clipboard = `navigator.clipboard.readText()`
	tab.open("prose/")
	tab.click(".code .copy")
	tab.expect(clipboard, "lamp light \\\n    --now\nlamp say 'one\ntwo'")
	tab.click(".code + .code .copy")
	tab.expect(clipboard+`.then((text) => [text.includes("brass"), text.includes("candle")])`, "true,false")
	tab.click(".copy-page")
	twin, err := fs.ReadFile(os.DirFS(filepath.Join(tab.dir, "public")), "prose.md")
	tab.must(err)
	tab.expect(clipboard, string(twin))
	tab.click(".forms summary")
	tab.click(".copy-code")
	tab.expect(clipboard, "curl 'https://lamps.test/docs/prose.md'")
	tab.press(kb.Escape)
	tab.expect(`$(".forms .pull-down").open`, "false")
}

func (tab themeTab) testScheme() {
	const light = `getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)"`
	tab.expect(light, "true")
	tab.click(".switch-scheme")
	tab.expect(light, "false")
	tab.open("prose/")
	tab.expect(light, "false")
	tab.click(".switch-scheme")
	tab.expect(light, "true")
	tab.emulate(1440, "dark")
	tab.expect(light, "false")
}

func (tab themeTab) testPhoneMenu() {
	tab.emulate(390, "light")
	tab.open("prose/")
	tab.expect(`shown(".site-nav, .page-outline").length`, "0")
	tab.click(".open-outline")
	tab.click(`.page-outline [href="#table"]`)
	tab.expect(`location.hash + shown(".page-outline").length`, "#table0")
	tab.click(".open-sidebar")
	tab.expect(`shown(".site-nav .site-links a").length`, "1")
	tab.expect(`Boolean(document.elementFromPoint(30, 400).closest("main"))`, "false")
	tab.click(`.site-nav [href$="/measured/"]`)
	tab.expect(`location.pathname`, "/docs/measured/")
}

func (tab themeTab) testMeasuredRow() {
	tab.open("measured/")
	tab.expect(`$$(".status").map((s) => s.textContent)`, "200 OK,404 Not Found")
	tab.expect(`shown(".response").length`, "0")
	tab.click(".probe .status")
	tab.expect(`shown(".response").length + $(".disclose").ariaExpanded`, "1true")
	tab.click(".controls .copy")
	tab.expect(`navigator.clipboard.readText()`, "curl -s https://lamps.test/docs/prose.md")
	tab.press(kb.Tab + kb.Enter)
	tab.expect(`shown(".response").length`, "0")

	// Beside an answer of several lines, the note has more room under its request.
	tab.expect(`$("[data-label=Note]").offsetLeft - $("[data-label=Request]").offsetLeft`, "0")
}

func (tab themeTab) testSidebar() {
	const pages = `shown(".site-nav [href*='/long/0']")`
	tab.open("prose/")
	tab.expect(pages+".length", "0")
	tab.click(".site-nav summary")
	tab.expect(pages+".length", "100")

	tab.open("long/0050/")
	tab.expect(pages+".length", "40")
	tab.click(".site-nav .more a")
	tab.expect(pages+".length", "70")
	tab.click(".site-nav .more a")
	tab.expect(pages+".map((a, i) => Number(a.text.slice(5)) - i).join('')", strings.Repeat("0", 100))

	// The entry that was clicked is where it was, though the next page lists other neighbours.
	const top = `Math.round($(".site-nav [href$='/0060/']").getBoundingClientRect().top)`
	tab.expect(`($(".site-nav").scrollTop += `+top+` - 400, `+top+`)`, "400")
	tab.do(chromedp.MouseClickXY(100, 410))
	tab.expect(`location.pathname + `+top, "/docs/long/0060/400")
}

func (tab themeTab) testOutline() {
	tab.open("prose/")
	tab.click(`.page-outline [href="#tabs"]`)
	tab.expect(`$(".page-outline [aria-current]").text`, "Tabs")
	tab.do(chromedp.Evaluate[chromedp.Void](`scrollBy(0, 1e6)`))
	tab.expect(`$(".page-outline [aria-current]").text`, "Table")
}

func (tab themeTab) testRedirect() {
	tab.do(chromedp.Evaluate[chromedp.Void](`location.assign("old/#table")`))
	tab.expect(`location.pathname + location.hash`, "/docs/prose/#table")
}

func (tab themeTab) testPrint() {
	tab.open("prose/")
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	tab.must(err)
	tab.expect(`[shown("nav, button").length, shown(".tab-label").length, shown("article details p").length]`, "0,4,1")
	tab.expect(`$("main").offsetWidth`, "1440")
	tab.do(chromedp.EmulateViewport(600, 800))
	tab.expect(`$$(".table, pre").filter((e) => e.scrollWidth > e.clientWidth).length`, "0")
}

// testAxe looks at each kind of page with its details open, wide and narrow, light and dark.
func (tab themeTab) testAxe() {
	for _, path := range []string{"", "prose/", "measured/", "fa/", "fa/prose/", "404.html"} {
		tab.open(path)
		tab.do(chromedp.Evaluate[chromedp.Void](`document.querySelectorAll("article details").forEach((d) => (d.open = true))`))
		for _, width := range []int64{1440, 390} {
			for _, scheme := range []string{"light", "dark"} {
				tab.emulate(width, scheme)
				tab.expect(`location.pathname + " is " + document.documentElement.scrollWidth`, fmt.Sprintf("/docs/%s is %d", path, width))
				tab.expectAccessible()
			}
		}
	}
}

func (tab themeTab) expectAccessible() {
	tab.Helper()
	axe, err := os.ReadFile(testenv.NodeModule(tab, "axe-core/axe.min.js"))
	tab.must(err)
	tab.do(chromedp.Evaluate[chromedp.Void](string(axe)))
	tab.expect(`axe.run().then((r) => r.violations.flatMap((v) => v.nodes.map((n) => location.pathname + " " + n.html + n.failureSummary)))`, "")
}

func (tab themeTab) testNoScript() {
	_, err := chromedp.Call(tab.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.must(err)
	tab.emulate(390, "light")
	tab.open("measured/")
	tab.click(".exchange summary")
	tab.expect(`shown(".response").length`, "1")
	tab.open("prose/")
	tab.expect(`[shown(".tab-label").length, shown(".open-search").length]`, "4,0")
	tab.click(".open-sidebar")
	tab.click(".site-nav summary")
	tab.click(".site-nav .more a")
	tab.expect(`shown("article [href*='/long/0']").length`, "100")
}
