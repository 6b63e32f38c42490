package wire

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"syscall"
)

// ErrRefused marks an address that nothing is ever sent to.
var ErrRefused = errors.New("link-local, multicast and cloud metadata addresses are never contacted")

// checkAddr refuses the addresses at which a cloud hands out a machine's credentials.
func checkAddr(addr netip.Addr) error {
	plain := addr.WithZone("").Unmap()
	if netip.MustParsePrefix("64:ff9b::/96").Contains(plain) { // NAT64 leads to the IPv4 address in it
		plain = netip.AddrFrom4([4]byte(plain.AsSlice()[12:]))
	}
	switch plain.String() {
	case "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254", "100.100.100.200", "168.63.129.16":
	default:
		if !plain.IsLinkLocalUnicast() && !plain.IsMulticast() {
			return nil
		}
	}
	return fmt.Errorf("%s is refused: %w", addr, ErrRefused)
}

// Check refuses a host that is a forbidden address as it stands. A name is checked once it is resolved.
func (u URL) Check() error {
	host := strings.ToLower(strings.TrimSuffix(u.hostname(), "."))
	if addr, err := netip.ParseAddr(host); err == nil {
		return checkAddr(addr)
	}
	// A proxy or the C library would read 2852039166 or 0xa9.254.0.1 as an address.
	if last := host[strings.LastIndex(host, ".")+1:]; strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		return fmt.Errorf("%s is not written as four decimal numbers, and %w", host, ErrRefused)
	}
	return nil
}

// control runs between name resolution and connecting, so no answer from DNS gets round it.
func control(_, address string, _ syscall.RawConn) error {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return checkAddr(to.Addr())
}
