# Shows a report of 1,000 series, some with hostile names, in headless Chromium. A probe works its filters.
: "${here:?}"

enter_orders
awk 'BEGIN {
  print "time,metric,value,host,zone"
  for (host = 0; host < 1000; host++) for (day = 1; day <= 30; day++)
    printf "2026-03-%02d,load,%d,%s,z%d\n", day, 50 + (day * 7 + host) % 5 + (host % 100 == 7 && day == 30) * 40,
      host == 7 ? "</style></option><img src=x onerror=alert(1)>{{title}}" : "h" host, host % 4
}' >points.csv
echo '{span: 30d, checks: [{name: "<script>alert(1)</script>", metric: load, anomaly: batch_normal}]}' >many.yaml
expect 0 tidemark record points.csv
expect 1 tidemark verify many.yaml --at 2026-03-30 --report html=page.html

# The page forbids scripts, and the probe is one.
sed '/Content-Security-Policy/d; /<\/body>/,$d' page.html | cat - "$here/probe.html" >probed.html
show() {
  expect 0 timeout 120 chromium --headless --no-sandbox --disable-gpu --host-resolver-rules='MAP * ~NOTFOUND' \
    --user-data-dir="$PWD/profile" --dump-dom "$@" "file://$PWD/probed.html"
}
show
says 'cards 1000, rows 1000, drawn 1000, first fail, injected 0, failing 10 and 10, zone z3 250, and host h11 1 and 1, light'
show --force-dark-mode --blink-settings=preferredColorScheme=0
says 'zone z3 250, and host h11 1 and 1, dark'
