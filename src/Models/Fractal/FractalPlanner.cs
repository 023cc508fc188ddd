using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Fractal;

internal sealed class FractalPlanner(FractalSettings settings, DataSettings data) : EnginePlanner(data)
{
    // Measured for write amplification on flash at scale 32.
    private const double MiniatureError = 0.16;

    public override long MaxScale => FractalMiniature.MaxScale(settings, Data);

    public override MiniatureAccuracy Accuracy =>
        new()
        {
            Error = MiniatureError,
            Bias =
                $"A miniature of a fractal tree writes too little: {MiniatureError:0%} less than the full size, "
                + "where the two were compared.",
        };

    public override double SpaceNeeded
    {
        get
        {
            // Every node is there twice, in the last checkpoint and live, with buffers and holes. So is the log.
            double rows = Data.Bytes + (Data.Entries * settings.RowOverhead);
            long log = settings.Wal ? settings.LogSizeFor(Data) : 0;
            return (3 * rows) + (2 * log);
        }
    }

    // Buffers hold about 2 / fanout of the data, and are filled eight times.
    public override double OverwritesToAge => Math.Min(base.OverwritesToAge, 16.0 / settings.Fanout);
}
