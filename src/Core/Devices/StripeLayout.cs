namespace IndexSim.Core.Devices;

/// <summary>The part of a range that lies in one stripe unit.</summary>
/// <param name="Member">The first member that holds it. Its mirrors follow.</param>
/// <param name="Parity">For RAID 5, the member that holds its stripe's parity, at the same address.</param>
/// <param name="Address">Where it starts on the member.</param>
/// <param name="Length">The number of bytes.</param>
/// <param name="EndsStripe">Whether its unit is the last of the stripe.</param>
internal readonly record struct StripePiece(int Member, int Parity, long Address, long Length, bool EndsStripe);

/// <summary>
/// Maps an array's addresses to its members'. RAID 5 is left-symmetric: parity steps back a member with each stripe,
/// and data follows it.
/// </summary>
internal sealed class StripeLayout(ArraySettings array, long unit, long memberCapacity = long.MaxValue)
{
    private readonly int _columns = array.DataMembers;

    /// <summary>The first piece of the range from <paramref name="address"/> to <paramref name="end"/>.</summary>
    public StripePiece First(long address, long end)
    {
        if (_columns == 1)
        {
            return new StripePiece(0, 0, address, end - address, true);
        }

        (long stripe, long within) = Math.DivRem(address, unit * _columns);

        // The last stripe is narrower if the members end part of the way through a unit.
        long width = Math.Min(unit, memberCapacity - (stripe * unit));
        (long column, long offset) = Math.DivRem(within, width);
        int parity = array.Count - 1 - (int)(stripe % array.Count);
        long member = array.Raid == RaidLevel.Raid5 ? (parity + 1 + column) % array.Count : column * array.Copies;
        return new StripePiece(
            Member: (int)member,
            Parity: parity,
            Address: (stripe * unit) + offset,
            Length: Math.Min(width - offset, end - address),
            EndsStripe: column == _columns - 1
        );
    }
}
