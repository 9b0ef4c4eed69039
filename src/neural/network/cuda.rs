//! The forward pass on an NVIDIA card, with the kernels of `kernels/network.cu`.

use std::sync::Arc;

use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DeviceRepr, DriverError, LaunchConfig,
    PushKernelArg, sys,
};
use cudarc::nvrtc::Ptx;

use super::plan::Plan;
use super::weights::Weights;

const PTX: &str = include_str!("../../../kernels/network.ptx");

// As in the kernels.
const THREADS: u32 = 256;
const TILE_NODES: u32 = 16;
const TILE_CHANNELS: u32 = 64;

/// Every function that cudarc calls for us. It would panic on finding one missing.
const DRIVER_FUNCTIONS: [&str; 19] = [
    "cuCtxGetCurrent",
    "cuCtxSetCurrent",
    "cuDeviceGet",
    "cuDeviceGetAttribute",
    "cuDevicePrimaryCtxRelease_v2",
    "cuDevicePrimaryCtxRetain",
    "cuGetErrorName",
    "cuInit",
    "cuLaunchKernel",
    "cuMemAllocAsync",
    "cuMemAlloc_v2",
    "cuMemFreeAsync",
    "cuMemFree_v2",
    "cuMemcpyDtoHAsync_v2",
    "cuMemcpyHtoDAsync_v2",
    "cuModuleGetFunction",
    "cuModuleLoadData",
    "cuModuleUnload",
    "cuStreamSynchronize",
];

/// Why the GPU cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("no usable GPU: {cause}")]
pub struct GpuError {
    cause: String,
    /// Whether there is simply no driver or no card, as on most machines.
    pub(crate) is_absent: bool,
}

impl GpuError {
    pub(super) fn fault(cause: String) -> Self {
        Self { cause, is_absent: false }
    }

    fn from_driver(error: DriverError) -> Self {
        if error.0 == sys::CUresult::CUDA_ERROR_STUB_LIBRARY {
            let cause = "the libcuda that was loaded is a toolkit's stub, which hides any real \
                         driver; take its folder off LD_LIBRARY_PATH";
            return Self::fault(cause.into());
        }
        let name = error.error_name().unwrap_or(c"an error").to_string_lossy();
        Self {
            cause: format!("the CUDA driver reports {name} (code {})", error.0 as u32),
            is_absent: error.0 == sys::CUresult::CUDA_ERROR_NO_DEVICE,
        }
    }
}

pub struct Cuda {
    /// All work goes through this one stream, in order.
    stream: Arc<CudaStream>,
    embed: CudaFunction,
    convolve: CudaFunction,
    read_out: CudaFunction,
    channels: usize,
    embedding: CudaSlice<f32>,
    linear: CudaSlice<f32>,
    bias: CudaSlice<f32>,
    readout: CudaSlice<f32>,
    /// A plan's arrays end to end, so that one copy uploads them.
    staged: Vec<u32>,
    uploaded: CudaSlice<u32>,
    /// Each node's features before and after the current block.
    before: CudaSlice<f32>,
    after: CudaSlice<f32>,
    logits: CudaSlice<f32>,
}

impl Cuda {
    pub fn new(weights: &Weights) -> Result<Self, GpuError> {
        find_driver()?;
        Self::start(weights).map_err(GpuError::from_driver)
    }

    fn start(weights: &Weights) -> Result<Self, DriverError> {
        let context = CudaContext::new(0)?;
        // SAFETY: the events only order work between streams, and there is one.
        unsafe { context.disable_event_tracking() };
        let stream = context.default_stream();
        let module = context.load_module(Ptx::from_src(PTX))?;
        let cuda = Self {
            embed: module.load_function("embed")?,
            convolve: module.load_function("convolve")?,
            read_out: module.load_function("read_out")?,
            channels: weights.channels,
            embedding: stream.clone_htod(&weights.embedding)?,
            linear: stream.clone_htod(&weights.linear)?,
            bias: stream.clone_htod(&weights.bias)?,
            readout: stream.clone_htod(&weights.readout)?,
            staged: Vec::new(),
            uploaded: allocate(&stream, 1)?,
            before: allocate(&stream, 1)?,
            after: allocate(&stream, 1)?,
            logits: allocate(&stream, 1)?,
            stream,
        };
        cuda.stream.synchronize()?;
        Ok(cuda)
    }

    pub fn evaluate(
        &mut self,
        plan: &Plan,
        logits: &mut [f32],
        meanwhile: impl FnOnce(),
    ) -> Result<(), GpuError> {
        if logits.is_empty() {
            return Ok(()); // The driver refuses an empty launch.
        }
        self.run(plan, logits, meanwhile).map_err(GpuError::from_driver)
    }

    fn run(
        &mut self,
        plan: &Plan,
        logits: &mut [f32],
        meanwhile: impl FnOnce(),
    ) -> Result<(), DriverError> {
        let stream = &self.stream;
        let arrays = [&plan.kinds, &plan.actions, &plan.adjacency.bounds, &plan.adjacency.members];
        self.staged.clear();
        let ranges = arrays.map(|array| {
            self.staged.extend(array);
            self.staged.len() - array.len()..self.staged.len()
        });
        reserve(stream, &mut self.uploaded, self.staged.len())?;
        reserve(stream, &mut self.before, plan.kinds.len() * self.channels)?;
        reserve(stream, &mut self.after, plan.kinds.len() * self.channels)?;
        reserve(stream, &mut self.logits, logits.len())?;
        stream.memcpy_htod(&self.staged, &mut self.uploaded)?;
        let [kinds, actions, starts, neighbours] = ranges.map(|range| self.uploaded.slice(range));

        let channels = self.channels as u32;
        let tiles = |nodes: u32| grid(nodes.div_ceil(TILE_NODES), channels.div_ceil(TILE_CHANNELS));

        let nodes = plan.kinds.len() as u32;
        let mut launch = stream.launch_builder(&self.embed);
        launch.arg(&nodes).arg(&channels).arg(&kinds).arg(&self.embedding).arg(&mut self.before);
        // SAFETY: the arguments are the kernel's, the features have a row for each node, and the
        // embedding has one for each kind in a plan.
        unsafe { launch.launch(tiles(nodes)) }?;

        for (block, &updated) in (0u32..).zip(&plan.updated) {
            let nodes = updated as u32;
            let mut launch = stream.launch_builder(&self.convolve);
            launch.arg(&nodes).arg(&channels).arg(&block).arg(&starts).arg(&neighbours);
            launch.arg(&self.linear).arg(&self.bias).arg(&self.before).arg(&mut self.after);
            // SAFETY: the arguments are the kernel's, and the plan was made for these weights'
            // blocks. It has lists for these nodes, which name only rows that have been written.
            unsafe { launch.launch(tiles(nodes)) }?;
            std::mem::swap(&mut self.before, &mut self.after);
        }

        let count = plan.actions.len() as u32;
        let mut launch = stream.launch_builder(&self.read_out);
        launch.arg(&count).arg(&channels).arg(&actions).arg(&self.readout);
        launch.arg(&self.before).arg(&mut self.logits);
        // SAFETY: the arguments are the kernel's, and the last block wrote each action's row.
        unsafe { launch.launch(grid(count.div_ceil(THREADS), 1)) }?;

        meanwhile();
        stream.memcpy_dtoh(&self.logits.slice(..logits.len()), logits)?;
        stream.synchronize()
    }
}

fn find_driver() -> Result<(), GpuError> {
    // SAFETY: loading the driver runs its initialisers, which we trust as we do the rest of it.
    let Some(driver) = (unsafe { sys::is_culib_present().then(|| sys::culib()) }) else {
        let cause = "the NVIDIA driver's library, libcuda, was not found".into();
        return Err(GpuError { cause, is_absent: true });
    };
    for name in DRIVER_FUNCTIONS {
        // SAFETY: the symbol is only looked up, and not used.
        if unsafe { driver.get::<*const ()>(name.as_bytes()) }.is_err() {
            return Err(GpuError::fault(format!("the CUDA driver is too old: it lacks {name}")));
        }
    }
    Ok(())
}

fn grid(columns: u32, rows: u32) -> LaunchConfig {
    LaunchConfig { grid_dim: (columns, rows, 1), block_dim: (THREADS, 1, 1), shared_mem_bytes: 0 }
}

/// Makes room for `length` numbers, without keeping the old ones.
fn reserve<T: DeviceRepr>(
    stream: &Arc<CudaStream>,
    buffer: &mut CudaSlice<T>,
    length: usize,
) -> Result<(), DriverError> {
    if buffer.len() < length {
        *buffer = allocate(stream, length.next_power_of_two())?;
    }
    Ok(())
}

fn allocate<T: DeviceRepr>(
    stream: &Arc<CudaStream>,
    length: usize,
) -> Result<CudaSlice<T>, DriverError> {
    // SAFETY: the buffers hold plain numbers, and each is written before it is read.
    unsafe { stream.alloc(length) }
}
