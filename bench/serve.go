package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// Serve times a negotiated, gzipped twin on one core, with sitegen's access log on and the peers' off.
func (b *bench) Serve() {
	const page = "/tutorial/notifications/" // 7 kB, the corpus's mean
	out, dir := b.dir(), b.dir()
	b.run(b.sitegen(), "build", b.corpus("electron", 1)+"/sitegen", "--host", "sitegen", "--out", out)
	save := func(name, format string, args ...any) string {
		name = filepath.Join(dir, name)
		check(os.WriteFile(name, fmt.Appendf(nil, format, args...), 0o666))
		return name
	}
	nginx := func(name, config string) []string {
		return []string{"nginx", "-p", dir, "-e", "stderr", "-c", save(name, `daemon off; master_process off; pid %s.pid; events {}
			http {
				access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000; open_file_cache max=100;
				client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
				%s
			}`, name, config)}
	}
	// The configs compress for each request. A bare nginx that does nothing but send a ready file shows the ceiling.
	b.run("sh", "-c", `gzip -c "$0" >"$1/twin.md.gz"`, filepath.Join(out, strings.TrimSuffix(page, "/")+".md"), dir)

	ours, caddy, configured, bare := freeAddress(), freeAddress(), freeAddress(), freeAddress()
	servers := []struct {
		address, name, target string
		command               []string
		best                  float64
	}{
		{address: ours, command: []string{b.sitegen(), "serve", out, "--addr", ours}},
		{address: caddy, name: "Caddy", target: "≥ 3", command: []string{
			"env", "XDG_DATA_HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "caddy", "run", "--config",
			save("Caddyfile", "{\nadmin off\nauto_https off\npersist_config off\n}\nhttp://%s {\nbind 127.0.0.1\nroot * %s\nimport %[2]s/.sitegen/Caddyfile %s\n}\n", caddy, out, ours),
		}},
		{address: configured, name: "nginx", target: "≥ 0.55", command: nginx("configured", fmt.Sprintf(
			"upstream sitegen { server %s; } include %s/.sitegen/nginx-http.conf; server { listen %s; root %[2]s; include %[2]s/.sitegen/nginx-server.conf; }",
			ours, out, configured))},
		{address: bare, name: "nginx with one ready .gz file and no negotiation", target: "none", command: nginx("bare", fmt.Sprintf(
			"server { listen %s; root %s; types { text/markdown md; } gzip_static always; rewrite ^ /twin.md break; }", bare, dir))},
	}
	for _, server := range servers {
		b.start("http://"+server.address+page, "taskset", append([]string{"-c", "0"}, server.command...)...)
		wantGzippedTwin("http://" + server.address + page)
	}
	for range 2 {
		for i, server := range servers {
			servers[i].best = max(server.best, b.wrk("-H", "Accept: text/markdown", "-H", "Accept-Encoding: gzip", "http://"+server.address+page))
		}
	}
	for _, peer := range servers[1:] {
		b.row("a negotiated, gzipped twin", fmt.Sprintf("%.0f a second", servers[0].best), fmt.Sprintf("%s %.0f", peer.name, peer.best), servers[0].best/peer.best, peer.target)
	}
}

func wantGzippedTwin(url string) {
	request := must(http.NewRequest(http.MethodGet, url, nil))
	request.Header.Set("Accept", "text/markdown")
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !response.Uncompressed || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/markdown") {
		panic(fmt.Errorf("%s is not a gzipped twin: %s %v", url, response.Status, response.Header))
	}
}
