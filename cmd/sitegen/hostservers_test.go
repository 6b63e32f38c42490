package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"sitegen/internal/testenv"
)

// A deployment is the test site, built and served.
type deployment struct {
	url, addr string
	dir, out  string
}

// buildFor builds the test site for a host at addr.
func buildFor(t testing.TB, host, addr, base string) deployment {
	d := deployment{url: "http://" + addr + base, addr: addr, dir: t.TempDir()}
	d.out = filepath.Join(d.dir, "built site")
	archive, err := txtar.ParseFile("testdata/hosts/site.txt")
	if err == nil {
		err = txtar.Write(archive, filepath.Join(d.dir, "source"))
	}
	if err != nil {
		t.Fatal(err)
	}
	mustRun(t, d.dir, "sitegen", "build", "source", "--strict", "--host", host, "--url", d.url, "--out", d.out)
	return d
}

// offlineEnv keeps a tool's files in dir, and Node on this machine.
func offlineEnv(dir string) []string {
	guard, _ := filepath.Abs("testdata/hosts/loopback.cjs")
	return append(os.Environ(), "HOME="+dir, "XDG_DATA_HOME="+dir, "XDG_CONFIG_HOME="+dir, fmt.Sprintf("NODE_OPTIONS=--require %q", guard),
		"HTTP_PROXY=", "HTTPS_PROXY=", "http_proxy=", "https_proxy=",
		"WRANGLER_SEND_METRICS=false", "WRANGLER_SEND_ERROR_REPORTS=false", "WRANGLER_HIDE_BANNER=true", "CLOUDFLARE_CF_FETCH_ENABLED=false")
}

// runServer starts a server, waits until addr answers, and stops it when the test ends.
func runServer(t testing.TB, dir, addr, program string, args ...string) {
	command := exec.CommandContext(t.Context(), program, args...)
	var log strings.Builder
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, offlineEnv(dir), &log, &log
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() { _ = command.Wait(); close(ended) }()
	t.Cleanup(func() {
		if <-ended; t.Failed() || strings.Contains(log.String(), "[warn]") {
			t.Errorf("%s said:\n%s", filepath.Base(program), log.String()[max(0, log.Len()-600):])
		}
	})
	for deadline := time.After(2 * time.Minute); ; {
		if response, err := (&http.Client{Timeout: 10 * time.Second}).Head("http://" + addr + "/"); err == nil {
			response.Body.Close()
			return
		}
		select {
		case <-ended:
			t.Fatal("the server ended")
		case <-deadline:
			t.Fatal("the server does not answer")
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// start serves the deployment with a real server, set up as the manual says.
func (d deployment) start(t testing.TB, server string) {
	upstream := freeAddr(t)
	if live, ok := strings.CutPrefix(server, "sitegen behind "); ok {
		runServer(t, d.dir, upstream, "sitegen", "serve", d.out, "--addr", upstream)
		server = live
	}
	// Under /docs the site shares its server with other content.
	share := func(directive, lines string) string {
		if !strings.HasSuffix(d.url, "/docs") {
			return lines
		}
		return directive + " {\n" + lines + "\n}"
	}
	switch server {
	case "sitegen":
		runServer(t, d.dir, d.addr, "sitegen", "serve", d.out, "--addr", d.addr)
	case "nginx":
		saveFile(t, d.dir, "nginx.conf", fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; error_log stderr warn; events {}
			http {
				access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
				upstream sitegen { server %s; }
				include "%s/.sitegen/nginx-http.conf";
				server { listen %s; %s }
			}`, upstream, d.out, d.addr, share("location /docs", fmt.Sprintf(`root "%s"; include "%[1]s/.sitegen/nginx-server.conf";`, d.out))))
		runServer(t, d.dir, d.addr, testenv.Program(t, "nginx"), "-p", d.dir, "-c", "nginx.conf", "-e", "stderr")
	case "caddy":
		saveFile(t, d.dir, "Caddyfile", fmt.Sprintf("{\nadmin off\nauto_https off\npersist_config off\n}\n"+"http://%s {\nbind 127.0.0.1\n%s\n}\n",
			d.addr, share("handle /docs*", fmt.Sprintf("root * \"%s\"\nimport \"%[1]s/.sitegen/Caddyfile\" %s", d.out, upstream))))
		runServer(t, d.dir, d.addr, testenv.Peer(t, "caddy"), "run", "--config", "Caddyfile")
	case "cloudflare":
		_, port, _ := net.SplitHostPort(d.addr)
		runServer(t, d.dir, d.addr, testenv.Peer(t, "node"), testenv.NodeModule(t, "wrangler/bin/wrangler.js"), "dev", "--local",
			"-c", filepath.Join(d.out, ".sitegen", "wrangler.json"), "--persist-to", "state",
			"--ip", "127.0.0.1", "--port", port, "--inspector-port", "0")
	}
}
