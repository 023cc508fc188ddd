namespace IndexSim.Core.Devices;

/// <summary>
/// Times an array's requests: splits each at the real stripe size, and completes it with its slowest member.
/// </summary>
internal sealed class ArrayController(ArraySettings array, Device[] members, DeviceContext context)
{
    private readonly StripeLayout _layout = new(array, array.StripeSize);
    private readonly long _stripe = array.StripeSize * array.DataMembers;
    private readonly int[] _queued = new int[members.Length];
    private readonly Stack<Job> _idleJobs = [];
    private readonly Stack<Part> _idleParts = [];

    // For reads and for writes: where the last one ended, and how its members were rotated.
    private readonly (long End, int Rotation)[] _last = new (long, int)[2];

    public void Submit(in IoRequest request)
    {
        Job job = _idleJobs.TryPop(out Job? idle) ? idle : new Job();

        job.Request = request;

        // A miniature's stream gives the address of a small slice, but a real one moves in aligned requests.
        if (request.Continues && context.Scale != Scale.Full)
        {
            job.Request = request with { Address = request.Address / request.Length * request.Length };
        }

        job.Rotation = request.Kind == IoKind.Flush ? 0 : Rotation(job.Request);
        job.IsReadingOldData = array.Raid == RaidLevel.Raid5 && request.Kind == IoKind.Write && !request.Continues;
        Advance(job);
    }

    // A simulated page stands for many, on every member, so only a sequential reader or writer keeps its place.
    private int Rotation(in IoRequest request)
    {
        ref (long End, int Rotation) last = ref _last[(int)request.Kind];
        bool stays = context.Scale == Scale.Full || request.Address == last.End;
        if (!stays)
        {
            int mirrorSets = array.Count / array.Copies;
            last.Rotation = (int)context.Random.NextBelow(mirrorSets) * array.Copies;
        }

        last.End = request.Address + request.Length;
        return last.Rotation;
    }

    private void Advance(Job job)
    {
        if (job.IsReadingOldData)
        {
            Split(job, IoKind.Read);
            job.IsReadingOldData = job.Pending > 0;
        }

        if (job.Pending > 0)
        {
            return;
        }

        if (job.Request.Kind == IoKind.Flush)
        {
            for (int member = 0; member < members.Length; member++)
            {
                Send(job, member, IoKind.Flush, 0, 0);
            }
        }
        else
        {
            Split(job, job.Request.Kind);
        }
    }

    private void Split(Job job, IoKind kind)
    {
        long address = job.Request.Address;
        long end = address + Math.Max(1, job.Request.Length);
        while (address < end)
        {
            StripePiece piece = _layout.First(address, end);
            int member = (piece.Member + job.Rotation) % members.Length;
            if (job.Request.Kind == IoKind.Read)
            {
                Send(job, ShortestQueue(member), kind, piece.Address, piece.Length);
            }
            else if (array.Raid == RaidLevel.Raid5)
            {
                SendWithParity(job, kind, member, piece, address);
            }
            else
            {
                for (int copy = 0; copy < array.Copies; copy++)
                {
                    Send(job, member + copy, kind, piece.Address, piece.Length);
                }
            }

            address += piece.Length;
        }
    }

    // A partial stripe reads its old data and parity before it writes both. A stream is assumed to be gathered into
    // whole stripes.
    private void SendWithParity(Job job, IoKind kind, int member, in StripePiece piece, long address)
    {
        long stripeStart = address / _stripe * _stripe;
        long from = Math.Max(job.Request.Address, stripeStart);
        long to = Math.Min(job.Request.Address + job.Request.Length, stripeStart + _stripe);
        long bytesInStripe = to - from;
        if (kind == IoKind.Read && bytesInStripe == _stripe)
        {
            return;
        }

        Send(job, member, kind, piece.Address, piece.Length);
        int parity = (piece.Parity + job.Rotation) % members.Length;
        if (job.Request.Continues)
        {
            if (piece.EndsStripe)
            {
                Send(job, parity, kind, piece.Address, piece.Length);
            }
        }
        else if (bytesInStripe == piece.Length)
        {
            Send(job, parity, kind, piece.Address, piece.Length);
        }
        else if (address + piece.Length == to)
        {
            // Several pieces of one stripe share its parity, which goes with the last of them.
            long unitStart = piece.Address / array.StripeSize * array.StripeSize;
            Send(job, parity, kind, unitStart, Math.Min(bytesInStripe, array.StripeSize));
        }
    }

    private int ShortestQueue(int first)
    {
        int best = first;
        for (int member = first + 1; member < first + array.Copies; member++)
        {
            if (_queued[member] < _queued[best])
            {
                best = member;
            }
        }

        return best;
    }

    private void Send(Job job, int member, IoKind kind, long address, long length)
    {
        Part part = _idleParts.TryPop(out Part? idle) ? idle : new Part(context.Clock, this);
        part.Job = job;
        part.Member = member;
        job.Pending++;
        _queued[member]++;

        // A real stripe can reach past the end of a miniature member.
        Device device = members[member];
        device.Submit(new IoRequest(kind, address % device.Capacity, (int)length, part, job.Request.Continues));
    }

    private void Complete(Part part)
    {
        Job job = part.Job!;
        _queued[part.Member]--;
        _idleParts.Push(part);
        job.Pending--;
        if (job.Pending > 0)
        {
            return;
        }

        if (job.IsReadingOldData)
        {
            job.IsReadingOldData = false;
            Advance(job);
            return;
        }

        _idleJobs.Push(job);
        job.Request.Waiter.Wake();
    }

    /// <summary>A request to the array.</summary>
    private sealed class Job
    {
        public IoRequest Request { get; set; }

        public int Rotation { get; set; }

        public int Pending { get; set; }

        public bool IsReadingOldData { get; set; }
    }

    /// <summary>A request to one member.</summary>
    private sealed class Part(Clock clock, ArrayController controller) : Actor(clock)
    {
        public Job? Job { get; set; }

        public int Member { get; set; }

        public override void Wake() => controller.Complete(this);
    }
}
