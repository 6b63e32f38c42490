curl $U

curl -s $U/a/b?x=1

$ curl -sSi "$U/a?x=1&y=2#fragment"

curl $HOST/no-scheme

curl "$U?only=query"

curl "$U/a?"

curl --url $U/a --http1.1 -k -f -v -N -m 5

curl -I $U/a

curl -sIL $U/a

curl -X PUT $U/a   # 405

curl -XDELETE $U/a

curl -sXPOST $U/a

curl --request OPTIONS $U/a -o /dev/null -w '%{http_code}\n'

curl -X purge $U/a -D - 2>&1

curl $U/a/../b/./c/

curl $U/a/b/..

curl $U/../a//b/%2e%2E/c

curl --path-as-is $U/a/../b

curl "$U/a|b/100%/%7e%c3%a9?q=%7e|%c3"

curl "$U/café?q=é"

curl -g "$U/users/{id}?f[name]=x"

curl "$U/a?f[]=x"

curl $U/a\?x=1\&y=2

curl $U -H 'accept: application/json'

curl $U -H 'accept:'

curl $U -H 'Accept;' -H 'x-empty;'

curl $U -H nocolon -H 'x-gone:  '

curl $U -H 'x-b:2' -H 'X-A:   1  ' -H 'x-b: 3'

curl $U -H 'x-first: 1' -H 'host: acme.test'

curl $U -H 'user-agent: mine' -A other

curl $U -H 'User-Agent:'

curl $U -A ''

curl $U -A 'Claude-User/1.0' -e https://acme.test/from

curl $U -H @headers.txt

curl $U -H "x-value: $V" -H "x-braces: ${V}z"

curl $U -H $'x-ansi: it\'s \u00e9\x21' -H "x-double: \"a\" \$b \\ \c" -H x-bare:\ a\ b

curl $U -u user:pass

curl $U -u 'key:' -r 0-99 -A a -e b -b c=d --compressed -H 'x: y'

curl $U -u "me:$V"

curl http://user:p%40ss@$HOST/a

curl http://user@$HOST/a

curl $U -u a:b -H 'authorization: Bearer x'

curl $U --oauth2-bearer token

curl $U -b a=1 -b 'b=2; c=3'

curl $U -b a=1 -H 'Cookie: b=2'

curl $U -r 100

curl $U --range -5

curl $U --compressed

curl $U --compressed -H 'accept-encoding: gzip'

curl $U -d a=1

curl $U -d ''

curl $U -d '' -d a

curl $U -d=a

curl $U -d a=1 -d 'b=2 3' --data-ascii c

curl $U -d @body.json

curl $U --data-binary @body.json -H 'content-type: application/json'

curl $U --data-binary @logo.png

curl $U --data-raw @body.json

curl $U --data-raw $'{"a":"line\\nbreak \u0021"}'

curl $U -d a -H 'content-type:'

curl $U -d abc -H 'Content-Length: 3'

curl $U -d abc -H 'Transfer-Encoding: chunked'

curl $U -X GET -d a

curl $U -X PATCH -d "v=$V"

curl $U --data-binary @large.txt

curl $U --data-binary @large.txt -H 'Expect:'

curl $U --data-urlencode 'q=a b&c/~*é' --data-urlencode '=x=y' --data-urlencode 'plain text'

curl $U --data-urlencode n@note.txt --data-urlencode @note.txt --data-urlencode "v=$V"

curl $U --data-urlencode 'mail=a@b.c'

curl $U --json '{"a":1}'

curl $U --json '{"a":' --json '1}' -H 'x: y'

curl $U --json @body.json -H 'accept: application/json, text/event-stream'

curl $U --json {} -H 'Content-Type: application/merge-patch+json' -X PATCH

curl -G $U/a -d x=1 -d y=%7e

curl -G "$U/a?z=0" --data-urlencode 'q=a b/é'

curl -GI $U/a -d x=1

curl "$U/a?z=0" --url-query 'q=a b' --url-query '+raw=%2f'

curl $U -F a=1 -F 'b=two words'

curl $U -F file=@note.txt -F image=@logo.png -F data=@body.json

curl $U -F 'text=<note.txt' -F 'j={"a":1};type=application/json'

curl $U -F 'f=@body.json;type=application/json;filename=other.json'

curl $U -F 'f=@logo.png;filename=x' -F 't=a;type=text/plain; charset=utf-8'

curl $U --form 'name="quoted; \"value\""' --form 'file=@"my file.bin"'

curl $U --form-string 'a=@not;a file' -F 'q"x=1' -F "v=$V"

curl $U -F a=1 -H 'Content-Type: multipart/form-data' -H 'x: y'

curl $U/a -T note.txt

curl $U/dir/ -T 'my file.bin'

curl $U -d @- <<< 'a=1'

curl $U --data-binary @- < body.json

curl -L "$U/to/301?/b" -H 'x-api-key: k' -u a:b -b c=d

curl -L "$U/to/302?../b/é_c?q=é_d"

curl -L "$U/to/302?/b" -d a=1

curl -L "$U/to/302?/b" --json {}

curl -L "$U/to/302?/b" -d a=1 --post302

curl -L "$U/to/302?/b" -X PUT -d a=1

curl -L "$U/to/303?/b" -X POST -d a=1

curl -L "$U/to/303?/b" -X DELETE

curl -L "$U/to/303?/b" -T note.txt

curl -L "$U/to/307?/b" -d a=1

curl -L "$U/to/308?/to/301?b" -F a=1

curl -IL "$U/to/303?/b"

curl -L "$U/to/302?$OTHER/b" -u a:b -b c=d -H 'x-api-key: k'

curl -L "$U/to/302?$OTHER/b" -H 'Authorization: Bearer x' -H 'Cookie: a=b'

curl "$U/to/302?/b"

curl "$U/graphql" \
  -H 'accept: */*' \
  -H 'accept-language: en-US,en;q=0.9' \
  -H 'content-type: application/json' \
  -b '_ga=GA1.1.1; session=abc' \
  -H 'sec-ch-ua: "Chromium";v="130", "Not?A_Brand";v="99"' \
  -H 'user-agent: Mozilla/5.0 (X11; Linux x86_64)' \
  --data-raw $'{"query":"{ me { name } }","note":"it\'s"}' \
  --insecure

curl $U --json @- <<'EOF'
{"a": "$V \\ \n"}
EOF

curl $U -d @- <<EOF
{"a": "$V",
 "b": "\$5 \\ \n"}
EOF

curl $U --data-binary @- <<-EOF
	one
		two
	EOF

A='Accept: application/json, text/event-stream'
export P=/m\ cp
curl $U/mcp -H "$A" -H "x-path: $P"

curl --no-keepalive --tlsv1.2 "http://$HOST$P?a=1"

curl -c jar "$U/set?sid=1;Path=/;HttpOnly&longer=\"2\"&deep=3;Path=/a&gone=4;Max-Age=0&far=5;Domain=other.test"
curl -b jar $U/a/b -b typed=6
curl -b ./jar $OTHER/

curl -c jar2 "$U/set?sid=1&csrf=2"
curl -b jar2 -c jar2 "$U/set?sid=new&csrf=;Max-Age=0"
curl -b jar2 "$U/set?lost=1"
curl -b jar2 $U/

curl -L -b '' "$U/to/302?/set?a=1"

curl -c jar3 "$U/in/set?a=1"
curl -b jar3 -L "$U/to/303?/in/x" -d login
