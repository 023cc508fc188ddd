using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies.Importing;

namespace IndexSim.Studies.Monitoring.Hosts;

/// <summary>Turns the output of iostat and of a drive's own log into a scenario's host and device.</summary>
internal sealed class HostImport
{
    private readonly ImportReport _report;
    private readonly (SourceFile File, IoStat Figures)? _io;
    private readonly (SourceFile File, DriveWear Figures)? _drive;

    public HostImport(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        _report = report;
        SourceFile[] ioFiles = [.. files.Where(IoStat.IsIn)];
        _io = ioFiles.Length > 0 ? (ioFiles[0], IoStat.Read(ioFiles[0])) : null;

        // The drives of an array wear alike, and the first to go is what matters.
        (SourceFile File, DriveWear Figures)[] drives =
        [
            .. files.Where(DriveWear.IsIn).Select(file => (file, DriveWear.Read(file))),
        ];
        _drive = drives.Length > 0 ? drives.MaxBy(one => one.Figures.Worn) : null;
        IEnumerable<SourceFile> spare = files.Where(file => file != _io?.File && file != _drive?.File);
        report.Ignored.AddRange(
            spare.Select(file => $"{file.Path}: one file of iostat is read, and that of the most worn drive")
        );
    }

    public static bool IsIn(SourceFile file) => IoStat.IsIn(file) || DriveWear.IsIn(file);

    /// <summary>The sections <c>host</c> and <c>devices</c>, as far as the files give them.</summary>
    public JsonObject Sections(Observation? server)
    {
        var sections = new JsonObject();
        if (_io is var (file, io))
        {
            Describe(file, io, server);
            if (io.Cores is { } cores)
            {
                sections["host"] = new JsonObject { ["cores"] = cores };
            }
        }

        if (_drive is var (log, drive))
        {
            sections["devices"] = new JsonArray(Device(log, drive, server?.Bytes ?? 0));
        }

        return sections;
    }

    /// <summary>The seconds of CPU time in each second, if iostat seems to have watched this server's work.</summary>
    public double? BusyCores(Observation server)
    {
        // Assumed: on a busier machine, other programs and queueing blur what the server itself needs.
        const double MostBusyShare = 0.7;
        return _io is var (_, io) && Agrees(io, server) && io.BusyShare < MostBusyShare
            ? io.BusyShare * io.Cores
            : null;
    }

    // Assumed: padding and the file system's journal can add this much, and the OS cache can save this much.
    private static bool Agrees(IoStat io, Observation server) =>
        !io.IsSinceBoot && io.BytesWritten / server.BytesWritten is > 0.5 and < 3;

    private void Describe(SourceFile file, IoStat io, Observation? server)
    {
        string?[] figures =
        [
            io.Cores is { } cores ? $"{cores} cores" : null,
            io.Requests is { } requests ? $"{requests:N0} requests a second on the busiest device" : null,
            io.BytesWritten is { } bytes ? $"{Size.Text(bytes)}/s written" : null,
            io.ReadLatency is { } seconds ? $"{seconds * 1e3:0.00} ms for a read" : null,
        ];
        _report.Used.Add($"{file.Path}: {string.Join(", ", figures.OfType<string>())}");
        if (io.IsSinceBoot)
        {
            _report.Notes.Add(
                $"{file.Path}: Its only report is the mean since the machine started. Run iostat -x 60 2."
            );
        }
        else if (server?.BytesWritten is { } counted && io.BytesWritten is { } seen && !Agrees(io, server))
        {
            _report.Notes.Add(
                $"{file.Path}: The device was sent {Size.Text(seen)}/s, and the server counted {Size.Text(counted)}/s. "
                    + "So iostat saw another time, machine or program, and only the number of cores is taken from it."
            );
        }
    }

    private JsonObject Device(SourceFile file, DriveWear drive, double data)
    {
        // Assumed: with less to spare, the drive cannot be the only one under the database.
        const double LeastRoom = 1.25;
        var device = new JsonObject { ["type"] = drive.IsNvme ? "nvme-ssd" : "sata-ssd" };
        if (drive.Capacity > LeastRoom * data)
        {
            device["capacity"] = (long)drive.Capacity;
        }

        if (drive.Worn is { } worn)
        {
            device["worn"] = Math.Round(Math.Min(1, worn), 2);
        }

        string?[] figures =
        [
            drive.Capacity is { } capacity ? $"a drive of {capacity / 1e9:N0} GB" : "a drive",
            drive.Worn is { } share ? $"{share:0%} worn" : null,
            drive.BytesWritten is { } bytes ? $"{bytes / 1e12:#,0.#} TB written so far" : null,
        ];
        _report.Used.Add($"{file.Path}: {string.Join(", ", figures.OfType<string>())}");
        if (!drive.IsNvme && drive.BytesWritten is not null)
        {
            _report.Notes.Add(
                $"{file.Path}: A SATA drive counts its writes in its vendor's unit, so check that figure."
            );
        }

        _report.Needed.Add(
            $"devices: {file.Path} does not give the drive's speed or its rated endurance, or the number of drives."
        );
        return device;
    }
}
