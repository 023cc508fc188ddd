using System.Globalization;

namespace IndexSim.Studies.Reading;

/// <summary>
/// Messages and warnings are made all over the models and in plug-ins, and they end up in results. The library's entry
/// points set the culture for all of them, and give the caller's back.
/// </summary>
internal sealed class InvariantCulture : IDisposable
{
    private readonly CultureInfo _callers = CultureInfo.CurrentCulture;

    public InvariantCulture() => CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;

    public void Dispose() => CultureInfo.CurrentCulture = _callers;
}
