# Makes nats-server reload its certificates whenever they change. Takes their directory and the server's pid file.
trap 'kill $! 2>/dev/null; exit 0' TERM
loaded=
while :; do
  current=$(cksum "$1/ca.crt" "$1/tls.crt" "$1/tls.key")
  # The first iteration signals too: the files may have changed since the server read them.
  if [ "$current" != "$loaded" ] && [ -s "$2" ] && kill -HUP "$(cat "$2")"; then loaded=$current; fi
  # Each check starts processes, and the kubelet takes up to a minute to update the files. Only `wait` is interruptible.
  sleep 5 &
  wait $!
done
