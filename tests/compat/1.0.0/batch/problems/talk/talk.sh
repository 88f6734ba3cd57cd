cat "$1"
read -r sum
[ "$sum" = 3 ] && exit 42
exit 43
