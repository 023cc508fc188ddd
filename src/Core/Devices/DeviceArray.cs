namespace IndexSim.Core.Devices;

/// <summary>
/// Identical devices as one. This half places data, in stripes that shrink with the miniature so that its small files
/// still spread over every member. <see cref="ArrayController"/> times requests.
/// </summary>
internal sealed class DeviceArray : Device
{
    private readonly ArraySettings _array;
    private readonly Device[] _members;
    private readonly StripeLayout _layout;
    private readonly ArrayController _controller;

    public DeviceArray(ArraySettings array, Device[] members, DeviceContext context)
        : base(members[0].Capacity * array.DataMembers)
    {
        _array = array;
        _members = members;
        _layout = new StripeLayout(array, context.Scale.ShrinkToPages(array.StripeSize), members[0].Capacity);
        _controller = new ArrayController(array, members, context);
        Resources = [.. members.SelectMany(member => member.Resources)];
    }

    public override IReadOnlyList<Resource> Resources { get; }

    public override long BytesOnMembers => _members.Sum(member => member.BytesStored);

    public override long? BytesProgrammed =>
        _members[0].BytesProgrammed is null ? null : _members.Sum(member => member.BytesProgrammed);

    public override long BytesToAge => _members.Sum(member => member.BytesToAge);

    public override long BytesBeforeGc => _members.Length * _members.Min(member => member.BytesBeforeGc);

    public override void Store(long address, long length) => StorePart(address, length, length);

    public override void StorePart(long address, long length, long whole)
    {
        base.Store(address, length);
        bool fillsStripes = whole >= _array.StripeSize * _array.DataMembers;
        Place(address, length, fillsStripes, static (member, at, bytes) => member.Store(at, bytes));
    }

    public override void Trim(long address, long length) =>
        Place(address, length, fillsStripes: true, static (member, at, bytes) => member.Trim(at, bytes));

    public override void StartClock() => Array.ForEach(_members, member => member.StartClock());

    public override void Submit(in IoRequest request) => _controller.Submit(request);

    // Where whole stripes change, parity changes once for each; otherwise with every piece.
    private void Place(long address, long length, bool fillsStripes, Action<Device, long, long> change)
    {
        long end = Math.Min(address + length, Capacity);
        while (address < end)
        {
            StripePiece piece = _layout.First(address, end);
            for (int copy = 0; copy < _array.Copies; copy++)
            {
                change(_members[piece.Member + copy], piece.Address, piece.Length);
            }

            if (_array.Raid == RaidLevel.Raid5 && (piece.EndsStripe || !fillsStripes))
            {
                change(_members[piece.Parity], piece.Address, piece.Length);
            }

            address += piece.Length;
        }
    }
}
