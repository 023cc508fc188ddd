using System.Runtime.InteropServices;
using IndexSim.Core.Time;

namespace IndexSim.Core;

/// <summary>
/// Where a model says what a call cost. The model applies the call at once and notes comparisons, IO and waits here;
/// the host plays them out afterwards in virtual time. In count mode they are only counted.
/// </summary>
public sealed class Steps(CpuCosts cpu, Scale scale)
{
    private static readonly double[] SmallSearches =
    [
        .. Enumerable.Range(0, 4096).Select(size => Math.Log2(Math.Max(size, 2))),
    ];

    private readonly double _comparisonCost = cpu.Comparison.Nanoseconds;
    private readonly double _statementCost = cpu.Operation.Nanoseconds;
    private readonly bool _hasRoundTrip = cpu.RoundTrip > Duration.Zero;
    private readonly double _missingKeys = Math.Log2(scale.Factor);
    private StepList? _list;
    private double _unplayedCpu;
    private bool _inGroup;
    private byte _together = 1;

    /// <summary>The account of the operation or background work that is running.</summary>
    public Tally Tally { get; private set; } = new();

    /// <summary>Changes whenever another operation or slice of background work begins.</summary>
    public long Turn { get; private set; }

    /// <summary>
    /// A miniature's key stands for many real ones. If those lie scattered over the table, as the hot keys of a Zipf
    /// distribution do, the workload says here which of them it drew. Otherwise this is 0.
    /// </summary>
    public long ScatteredKey { get; set; }

    /// <summary>Whether the workload has set <see cref="ScatteredKey"/>, which may be to 0.</summary>
    public bool IsScattered { get; set; }

    /// <summary>Whether the running operation writes, which its reads cannot otherwise tell.</summary>
    public bool IsWriting { get; set; }

    public bool IsTimed => _list is not null;

    /// <summary>How many bytes a job should stream before it lets time pass.</summary>
    public long Slice => IsTimed ? scale.ShrinkToPages(StreamRequest) : Size.GiB;

    /// <summary>The real size of the requests of the stream that is being noted: whole pages, under 256 MiB.</summary>
    public int StreamRequest { get; private set; } = Size.StreamRequest;

    public CpuCosts Cpu => cpu;

    /// <summary>What every statement has to pass, if the store has such a lock.</summary>
    public ShortLock? StatementLock { get; set; }

    /// <summary>
    /// Null unless someone is watching step by step. A model shows it each split, flush, merge and pass of GC.
    /// </summary>
    public Action<Picture>? Watcher { get; init; }

    /// <summary>Null unless someone is following a get. A model adds each place at which the get looks.</summary>
    public ICollection<Visit>? Trail { get; set; }

    /// <summary>
    /// For the host: starts an operation or a slice of background work. Without a list, steps are only counted.
    /// </summary>
    public void Begin(Tally tally, StepList? list)
    {
        Tally = tally;
        Turn++;
        ScatteredKey = 0;
        IsScattered = false;
        IsWriting = false;
        _list = list;
        StreamRequest = Size.StreamRequest;
        _together = 1;
        _unplayedCpu = 0;
        list?.Items.Clear();
    }

    /// <summary>For the host: closes the list with the CPU time that no step has carried.</summary>
    public void End()
    {
        if (_unplayedCpu > 0)
        {
            Add(StepKind.Compute);
        }
    }

    public void Count(Counter counter, double amount = 1) => Tally[counter] += amount;

    public void Compute(double nanoseconds)
    {
        Tally[Counter.CpuNanoseconds] += nanoseconds;
        _unplayedCpu += nanoseconds;
    }

    /// <summary>The fixed cost of so many statements, and their way to the server and back.</summary>
    public void Statements(double count)
    {
        Compute(count * _statementCost);
        if (_hasRoundTrip)
        {
            Pause(cpu.RoundTrip * count);
        }

        Pass(StatementLock, count);
    }

    /// <summary>The BEGIN and COMMIT around several statements, which are statements only to a server.</summary>
    public void BracketTransaction() => Statements(_hasRoundTrip ? 2 : 0);

    /// <summary>Lets time pass without a core.</summary>
    public void Pause(Duration time)
    {
        if (time > Duration.Zero)
        {
            AddWait(StepKind.Pause, time.Nanoseconds);
        }
    }

    public void PauseUntil(Duration time) => AddWait(StepKind.NotBefore, time.Nanoseconds);

    /// <summary>Says that some of the CPU time that has been noted is spent in a serial section.</summary>
    /// <param name="section">The section.</param>
    /// <param name="alone">The nanoseconds in which nobody else can use it.</param>
    /// <param name="together">Nanoseconds that all who have queued up meanwhile can spend there side by side.</param>
    /// <param name="maySleep">Whether the thread may go to sleep while it queues, and then has to be woken.</param>
    public void Pass(SerialSection section, double alone, double together = 0, bool maySleep = false)
    {
        if (_list?.Items is not { } steps)
        {
            return;
        }

        // With nothing to wait for in between, a thread passes once, and does not queue behind itself.
        Span<Step> noted = CollectionsMarshal.AsSpan(steps);
        if (noted.Length > 0 && noted[^1].Target == section)
        {
            alone += noted[^1].Position;
            together += noted[^1].Length;
            steps.RemoveAt(steps.Count - 1);
        }

        StepKind kind = maySleep ? StepKind.SerialOrSleep : StepKind.Serial;
        AddWait(kind, (long)alone, (int)Math.Min(together, 1e9), section);
    }

    /// <summary>Passes a lock so many times, if there is one.</summary>
    public void Pass(ShortLock? held, double times)
    {
        if (held is not null && times > 0)
        {
            Pass(held.Section, held.Nanoseconds * times);
        }
    }

    public void Compare(double comparisons)
    {
        Tally[Counter.Comparisons] += comparisons;
        Compute(comparisons * _comparisonCost);
    }

    /// <summary>
    /// A binary search among things whose number is the same at any scale: the rows of a page, the files of a level.
    /// </summary>
    public void Search(long size) => Compare(Log2(size));

    /// <summary>
    /// A binary search among things that the miniature has thinned out: the entries of a memtable or a file.
    /// </summary>
    public void SearchAtFullSize(long size) => Compare(Log2(size) + _missingKeys);

    public void ProbeFilter(bool keyIsPresent, bool passed)
    {
        Count(Counter.BloomProbes);
        Compute(_comparisonCost);
        if (!keyIsPresent)
        {
            Count(Counter.BloomAbsentProbes);
            Count(Counter.BloomFalsePositives, passed ? 1 : 0);
        }
    }

    /// <summary>Notes that the engine's cache did not hold a page, block or record.</summary>
    public void Miss(int bytes)
    {
        Count(Counter.Misses);
        Count(Counter.BytesMissed, bytes);
    }

    /// <summary>The IO between here and <see cref="EndGroup"/> is issued together.</summary>
    public void BeginGroup() => _inGroup = true;

    public void EndGroup()
    {
        _inGroup = false;
        Add(StepKind.Join);
    }

    /// <summary>
    /// Says how the real thread streams the file or block that the next slices belong to, so that a miniature can send
    /// requests of the same size.
    /// </summary>
    /// <param name="realBytes">The real size of what is streamed.</param>
    /// <param name="request">The size of its requests, but for the last.</param>
    /// <param name="together">How many files are read in turn, with one request straight after another.</param>
    public void BeginStream(double realBytes, int request = Size.StreamRequest, int together = 1)
    {
        _together = (byte)Math.Min(together, byte.MaxValue);
        long size = (long)Math.Clamp(realBytes, 1, request);
        StreamRequest = scale == Scale.Full ? request : (int)Size.RoundUp(size, Size.Page);
    }

    /// <summary>The same, for a file that has shrunk by the whole scale.</summary>
    public void BeginShrunkenStream(long bytes, int request = Size.StreamRequest, int together = 1) =>
        BeginStream(scale.Grow(bytes), request, together);

    /// <summary>Returns a token for the steps so far, so that others can wait until they have been played.</summary>
    public Token Mark()
    {
        if (_list is null)
        {
            return default;
        }

        _list.Marks++;
        Raise(_list.Progress, _list.Marks);
        return new Token(_list.Progress, _list.Marks);
    }

    public void Wait(Token token)
    {
        if (token.IsPending)
        {
            Add(StepKind.Wait, position: token.Position, target: token.Watermark);
        }
    }

    /// <summary>
    /// Waits for a page that is still being read. A simulated page stands for many, so it is the same one only now and
    /// then.
    /// </summary>
    public void WaitForPage(Token token)
    {
        if (token.IsPending && token.Position % scale.Factor == 0)
        {
            Wait(token);
        }
    }

    /// <summary>Raises a watermark once the steps so far have been played.</summary>
    public void Raise(Watermark watermark, long position)
    {
        if (_list is null)
        {
            watermark.Raise(position);
        }

        Add(StepKind.Raise, position: position, target: watermark);
    }

    /// <summary>For the file layer: one request to a device.</summary>
    public void Io(Device device, IoKind kind, long address, int length, bool streamed = false)
    {
        StepKind request = _inGroup ? StepKind.StartIo : StepKind.Io;
        Add(streamed ? StepKind.StreamIo : request, kind, address, length, device);
    }

    /// <summary>For the file layer: a miniature's share of a request for one page.</summary>
    public void ShareOfPage(Device device, IoKind kind, long address)
    {
        BeginStream(Size.Page, request: Size.Page);
        Add(scale == Scale.Full ? StepKind.Io : StepKind.StreamIo, kind, address, (int)scale.Shrink(Size.Page), device);
        StreamRequest = Size.StreamRequest;
    }

    private static double Log2(long size) => size < SmallSearches.Length ? SmallSearches[size] : Math.Log2(size);

    private void Add(StepKind kind, IoKind io = default, long position = 0, int length = 0, object? target = null)
    {
        if (_list is not null)
        {
            ref Step step = ref _list.Append();
            step = new Step(kind, new Duration((long)_unplayedCpu), io, position, length, target)
            {
                RequestPages = (ushort)(StreamRequest / Size.Page),
                RequestsTogether = _together,
            };
            _unplayedCpu = 0;
        }
    }

    // A wait whose length is known leaves the CPU time so far to a later step.
    private void AddWait(StepKind kind, long nanoseconds, int shared = 0, SerialSection? section = null)
    {
        if (_list is not null)
        {
            ref Step step = ref _list.Append();
            step = new Step(kind, Duration.Zero, default, nanoseconds, shared, section);
        }
    }
}
